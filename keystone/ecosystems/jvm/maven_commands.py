"""Maven, by its wrapper where there is one."""

from keystone.ecosystems.commands.folder import Folder
from keystone.ecosystems.commands.protocol import Found
from keystone.model.commands import Kind

_GOALS = {Kind.TEST: "test", Kind.BUILD: "compile"}


def find(folder: Folder, kind: Kind) -> Found | None:
    origin = folder.sign("pom.xml")
    if not origin or kind not in _GOALS:
        return None
    return Found(f"{'./mvnw' if folder.has('mvnw') else 'mvn'} {_GOALS[kind]}", origin)

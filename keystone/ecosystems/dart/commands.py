"""Dart and Flutter."""

from keystone.ecosystems.commands.folder import Folder
from keystone.ecosystems.commands.protocol import Found
from keystone.model.commands import Kind

_MANIFEST = "pubspec.yaml"


def find(folder: Folder, kind: Kind) -> Found | None:
    origin = folder.sign(_MANIFEST)
    if not origin:
        return None
    tool = "flutter" if folder.search(r"""^[^#\n]*sdk: *["']?flutter\b""", _MANIFEST) else "dart"
    if kind is Kind.TEST and folder.first("test/**/*_test.dart"):
        return Found(f"{tool} test", origin)
    if kind is Kind.LINT and (options := folder.sign("analysis_options.yaml")):
        return Found(f"{tool} analyze", options)
    # A real build needs a target platform; the analyser shows that the code compiles.
    return Found(f"{tool} analyze", origin) if kind is Kind.BUILD else None

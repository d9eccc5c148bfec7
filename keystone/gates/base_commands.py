"""The test commands that a base commit declared, beside today's."""

import tempfile
from collections.abc import Sequence
from pathlib import Path, PurePosixPath

from keystone.ecosystems.commands.resolve import resolve_suites
from keystone.errors import KeystoneError
from keystone.model.commands import Kind, Source, Suite
from keystone.model.config import CONFIG_FILE
from keystone.model.verdict import Finding
from keystone.store.config import load_config
from keystone.text.clean import listed
from keystone.vcs.history import files_at, read_blobs

_WRITTEN = (Source.CONFIG, Source.DOCS, Source.MAKEFILE, Source.TASK, Source.README, Source.CI)
_DECLARING = (".md", ".sh", ".yml", ".yaml", ".toml", ".json")
_DEPTH = 3


def command_findings(root: Path, base: str, suites: Sequence[Suite]) -> list[Finding]:
    """A command that someone wrote down can be narrowed; one that the stack implies cannot."""
    now = [suite.commands[Kind.TEST] for suite in suites]
    if any(command.source in (Source.FLAG, Source.ENV) for command in now):
        return []  # the caller's choice, not the change's
    then = [suite.commands[Kind.TEST] for suite in _suites_at(root, base, suites)]
    was, has = ([f"`{c.declared}`" for c in side if c.declared] for side in (then, now))
    if was == has or not any(command.source in _WRITTEN for command in (*then, *now)):
        return []
    defect = f"the test command is {listed(has) or 'none'}; at the base: {listed(was) or 'none'}"
    return [Finding("command_differs", defect, now[0].origin)]


def _suites_at(root: Path, base: str, suites: Sequence[Suite]) -> Sequence[Suite]:
    """Resolved in a copy of the files that may declare a command."""
    folders = {".", *(suite.folder for suite in suites)}
    paths = [PurePosixPath(path) for path in files_at(root, base)]
    wanted = [
        str(path)
        for path in paths
        if str(path.parent) in folders
        or str(path) == CONFIG_FILE
        or (path.suffix in _DECLARING and len(path.parts) <= _DEPTH)
    ]
    with tempfile.TemporaryDirectory(prefix="keystone-base-") as scratch:
        copy = Path(scratch)
        for folder in {path.parts[0] for path in paths if len(path.parts) > 1}:
            (copy / folder).mkdir()
        for name, data in read_blobs(root, base, wanted).items():
            if ".." not in name.split("/"):
                (copy / name).parent.mkdir(parents=True, exist_ok=True)
                (copy / name).write_bytes(data)
        try:
            return resolve_suites(copy, load_config(copy), [Kind.TEST], files=list(map(str, paths)))
        except KeystoneError:
            return ()

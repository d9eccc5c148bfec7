"""From import paths to the project's folders and files."""

from pathlib import Path

from keystone.ecosystems.running.formats.hits import Hits
from keystone.ecosystems.running.formats.sources import Sources
from keystone.ecosystems.running.shims.records import Record
from keystone.model.results import LineCoverage
from keystone.text.patterns import regex

_BLOCK = regex(r"(.+):(\d+)\.\d+,(\d+)\.\d+ ([1-9]\d*) (\d+)")


class Modules:
    """The main module, or those of a workspace."""

    def __init__(self, record: Record) -> None:
        pairs = (line.partition(" ") for line in record.lines("modules"))
        self._folders = {module: Path(folder) for module, _, folder in pairs if folder}
        self._start = record.folder

    def locate(self, import_path: str) -> Path | None:
        if import_path == "command-line-arguments":  # `go test calc_test.go`
            return self._start
        inside = [name for name in self._folders if f"{import_path}/".startswith(f"{name}/")]
        if not inside:
            return None
        module = max(inside, key=len)
        return self._folders[module] / import_path[len(module) + 1 :]


def read_profile(record: Record, modules: Modules, sources: Sources) -> LineCoverage:
    """Go counts blocks of statements, so every line of a block shares its fate."""
    hits = Hits()
    files: dict[str, str | None] = {}
    for block in filter(None, map(_BLOCK.fullmatch, record.lines("profile"))):
        name = block[1]
        if name not in files:
            files[name] = sources.exact(str(modules.locate(name) or name))
        for line in range(int(block[2]), int(block[3]) + 1):
            hits.add(files[name], line, block[5] != "0")
    return hits.coverage(next(record.lines("risk"), "go test wrote no coverage profile"))

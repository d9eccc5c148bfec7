"""Adding up which lines ran, from any number of processes and files."""

from collections import defaultdict

from keystone.model.results import FileCoverage, LineCoverage


class Hits:
    def __init__(self) -> None:
        self._ran: defaultdict[str, dict[int, bool]] = defaultdict(dict)

    def add(self, file: str | None, line: int, ran: bool) -> None:
        """A line is covered if any record says so. No file means one outside the project."""
        if file and line > 0:
            self._ran[file][line] = ran or self._ran[file].get(line, False)

    def coverage(self, if_none: str = "it names no file of this project") -> LineCoverage:
        files = {
            file: FileCoverage(
                covered=frozenset(line for line, ran in lines.items() if ran),
                missed=frozenset(line for line, ran in lines.items() if not ran),
            )
            for file, lines in self._ran.items()
        }
        return LineCoverage(files, "" if files else if_none)

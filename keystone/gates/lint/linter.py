"""One run of a linter, on the working tree or on a copy with other versions of some files."""

import os
import shlex
from collections.abc import Sequence
from functools import cache, cached_property, partial
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from keystone.ecosystems.registry import names
from keystone.ecosystems.sources.read import source_text
from keystone.evidence.runs import CANNOT_EXECUTE
from keystone.gates.lint.fixing import settings_without_fixing
from keystone.gates.lint.output import has_crashed, read_problems
from keystone.gates.lint.parts import Part
from keystone.model.gates import Problem
from keystone.model.results import CommandRun
from keystone.project.executor import Executor
from keystone.project.scratch import Overlay, scratch_copy
from keystone.text.secrets import mask
from keystone.vcs.files import project_files

_BUILD_FOLDERS = names(lambda each: each.linting.build_folder)


class Reading(Struct, frozen=True):
    run: CommandRun
    reported: tuple[Problem, ...] = ()
    broke_down: bool = False

    @property
    def problems(self) -> tuple[Problem, ...]:
        """Warnings fail a run only where the project allows none, and then there is no error."""
        return tuple(each for each in self.reported if not each.is_warning) or self.reported

    @property
    def is_understood(self) -> bool:
        """Whether it ran to its end, and either passed or said where the trouble is."""
        return self.run.exit_status == 0 or (bool(self.problems) and not self.broke_down)


class Linter(Struct, dict=True):
    executor: Executor
    changed: Sequence[str]

    def read(self, part: Part, label: str, overlay: Overlay | None = None) -> Reading:
        """Where the settings ask for fixes, it runs in a copy whose settings do not."""
        root = self.executor.project.root
        overlay = {**(overlay or {}), **self._defused}
        if not overlay:
            return self._reading(root, part, label)
        with scratch_copy(root, self._files, overlay) as copy:
            # A build goes by file times, and would take the copy's results for the project's.
            target = shlex.quote(str(copy / "target"))
            exports = "".join(f"export {name}={target}; " for name in _BUILD_FOLDERS)
            apart = replace(part, command=exports + part.command)
            reading = self._reading(copy, apart, label)
        shown = mask(part.command, self.executor.secrets)
        return replace(reading, run=replace(reading.run, command=shown))

    @cached_property
    def _files(self) -> list[str]:
        return project_files(self.executor.project.root)

    @cached_property
    def _defused(self) -> dict[str, bytes]:
        return settings_without_fixing(self.executor.project.root)

    def _reading(self, root: Path, part: Part, label: str) -> Reading:
        run = self.executor.run_command(part.command, label, str(root / part.folder))
        if run.exit_status == 0:
            return Reading(run)
        output = Path(run.log).read_text(errors="replace").replace(f"{root}/", "//")
        locate = cache(partial(self._locate, root, part.folder))
        lines = cache(lambda file: source_text((root / file).read_bytes()).split("\n"))
        problems = [
            replace(found, source="".join(lines(found.file)[found.line - 1 : found.line]))
            if found.line
            else found
            for found in read_problems(output, locate)
        ]
        was_killed = run.exit_status is None or run.exit_status >= min(CANNOT_EXECUTE)
        return Reading(run, tuple(problems), was_killed or has_crashed(output))

    def _locate(self, root: Path, folder: str, printed: str) -> str | None:
        """`//` stands for the root, so that messages read the same in a copy."""
        if printed.startswith("//"):
            candidates = [printed[2:]]
        else:  # a wrapper may have run the linter in a folder of its own choice
            ending = f"/{os.path.normpath(printed)}"
            below = (path for path in (*self.changed, *self._files) if path.endswith(ending))
            candidates = [os.path.join(folder, printed), printed]
            if not any(os.path.isfile(root / path) for path in candidates) and "." in printed:
                candidates = list(below)
        found = (path for path in candidates if os.path.isfile(root / path))
        return next((os.path.relpath(root / path, root) for path in found), None)

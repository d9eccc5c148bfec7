"""From a test's module path to the file that holds it."""

import re
from functools import cached_property
from pathlib import Path

from msgspec import Struct

from keystone.ecosystems.running.formats.sources import Sources
from keystone.ecosystems.rust.libtest import message_of
from keystone.errors import KeystoneError
from keystone.model.results import Status, TestResult
from keystone.text.files import read_text

NO_COVERAGE = "Rust needs an instrumented build: name an LCOV file under [reports] coverage"


class Target(Struct, dict=True):
    """A library, a binary or an integration test: what one test binary is built from."""

    name: str
    main_file: Path | None
    workspace: Path  # where the paths in messages start from
    sources: Sources
    _read: dict[Path, frozenset[str]] = {}

    def result(self, path: str, status: Status, output: str, duration: float = 0) -> TestResult:
        *groups, name = path.split("::")
        file = self._file_of(groups, name)
        return TestResult(
            id=f"{file or self._shown}::{path}",
            name=name,
            status=status,
            file=file,
            groups=tuple(groups),
            folder=None if file else self._crate,
            duration=duration,
            message="" if status is Status.PASSED else message_of(output),
            trace=self.sources.frames(output, self.workspace) if status is Status.FAILED else (),
        )

    def _file_of(self, modules: list[str], name: str) -> str | None:
        """The innermost module with a file, unless `#[path]` or a macro put the test elsewhere."""
        if not self.main_file:
            return None
        file = self.main_file
        for depth in range(1, len(modules) + 1):
            stem = self.main_file.parent.joinpath(*modules[:depth])
            options = (stem.with_name(f"{stem.name}.rs"), stem / "mod.rs")
            file = next((option for option in options if self._words(option)), file)
        # Macros such as rstest make a module of the function, with a test for each case.
        named = name.removeprefix("r#") in self._words(file) or (
            modules and f"fn {modules[-1]}" in self._words(file)
        )
        return self.sources.exact(str(file)) if named else None

    def _words(self, file: Path) -> frozenset[str]:
        if file not in self._read:
            try:
                text = read_text(file)
            except KeystoneError:
                text = ""
            self._read[file] = frozenset(re.findall(r"\w+", text) + re.findall(r"fn \w+", text))
        return self._read[file]

    @cached_property
    def _shown(self) -> str:
        return (self.main_file and self.sources.relative(self.main_file)) or self.name

    @cached_property
    def _crate(self) -> str | None:
        folders = self.main_file.parents if self.main_file else ()
        crate = next((folder for folder in folders if (folder / "Cargo.toml").is_file()), None)
        return self.sources.relative(crate) if crate else None

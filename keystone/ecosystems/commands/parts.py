"""The parts of a monorepo: the folders below the root that have a manifest of their own."""

import fnmatch
import re
from collections.abc import Sequence
from functools import cached_property
from posixpath import split

from keystone.ecosystems.commands.folder import Folder
from keystone.ecosystems.protocol import Ecosystem
from keystone.ecosystems.registry import is_foreign, names
from keystone.text.patterns import regex
from keystone.vcs.files import project_files

MAX_DEPTH = 3

_MANIFEST = regex("|".join(map(fnmatch.translate, names(lambda each: each.files.manifests))))
# What these hold is shown, tested, measured or generated, and is not the product.
_NOT_A_PART = regex(
    r"(?:^|/)(?:[._][^/]*|(?:[^/]*[-_])?(?:example|sample|demo|fixture|template|test|bench|doc)s?"
    r"|benche?s|benchmarks?|documentation|website|playground|e2e|specs?|fuzz(?:ing)?|contrib"
    r"|third[-_]?party|external|deps|scripts|dist|build|android|ios|macos|linux|windows)(?:/|$)",
    re.I,
)
_ABOUT_TESTS = regex("test|spec", re.I)


class Layout:
    """Where a project's manifests and tests are. The files are listed once, when needed."""

    def __init__(self, root: Folder, files: Sequence[str] | None = None) -> None:
        self.root, self._given = root, files

    @cached_property
    def files(self) -> Sequence[str]:
        return project_files(self.root.path) if self._given is None else self._given

    @cached_property
    def parts(self) -> list[Folder]:
        """Outer ones first."""
        homes = {folder for folder, name in map(split, self.files) if _MANIFEST.match(name)}
        return [
            self.root.below(home)
            for home in sorted(homes - {""}, key=lambda home: (home.count("/"), home))
            if home.count("/") < MAX_DEPTH
            and not (_NOT_A_PART.search(home) or is_foreign(f"{home}/"))
        ]

    def has_tests(self, folder: Folder, ecosystem: Ecosystem) -> bool:
        start = f"{folder.shown('.')}/".removeprefix("./")
        inside = (path.removeprefix(start) for path in self.files if path.startswith(start))
        sources = [path for path in inside if path.endswith(ecosystem.files.suffixes)]
        if any(map(_ABOUT_TESTS.search, sources)):
            return True
        is_inline = ecosystem.test_code is not None and ecosystem.test_code.inline
        return is_inline and any(re.search(r"\btest\]", folder.text(path)) for path in sources)

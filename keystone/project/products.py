"""Telling what a test run made from what a person may have saved meanwhile."""

import re
from pathlib import PurePosixPath

_SOURCE_SUFFIXES = frozenset(
    """.py .pyi .pyx .js .jsx .mjs .cjs .ts .tsx .mts .cts .vue .svelte .css .scss .go .rs .rb
    .rake .erb .gemspec .java .kt .kts .gradle .groovy .scala .dart .c .h .cc .cpp .hpp .cs .swift
    .php .ex .exs .lua .pl .sh .bash .sql .proto .graphql .tf .feature .md .rst .toml .yaml .yml
    .ini .cfg .mk""".split()  # noqa: SIM905
)
_SOURCE_NAMES = frozenset(
    """Makefile Dockerfile Gemfile Rakefile go.mod package.json pom.xml requirements.txt
    tsconfig.json .env .rspec""".split()  # noqa: SIM905
)
# Reports and builds hold scripts and generated code, which nobody edits.
_OUTPUT_FOLDERS = frozenset(
    """build dist out target coverage htmlcov playwright-report test-results .gradle .dart_tool
    .next .nuxt .nox .svelte-kit .turbo .nyc_output .bundle""".split()  # noqa: SIM905
)
_GENERATED = re.compile(
    r"(?:^|/)[^/]*(?:junit|coverage|cobertura|report|results?|ctrf|cache|\.egg-info)[^/]*(?:/|$)"
    r"|\.(?:log|out|info|lcov|tap|prof|profraw|exec|tmp|pid|db|sqlite3?|tsbuildinfo|pyc|class|o)$",
    re.I,
)


def looks_like_source(path: str) -> bool:
    file = PurePosixPath(path)
    return file.suffix.lower() in _SOURCE_SUFFIXES or file.name in _SOURCE_NAMES


def looks_generated(path: str) -> bool:
    """Whether a file is a report or the like by its name alone, whoever made it."""
    return output_folder(path) is not None or _GENERATED.search(path) is not None


def output_folder(path: str) -> str | None:
    """The outermost folder above `path` that tools commonly write into."""
    folders = path.split("/")[:-1]
    depth = next((at for at, name in enumerate(folders) if name in _OUTPUT_FOLDERS), None)
    return None if depth is None else "/".join(folders[: depth + 1])

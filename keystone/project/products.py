"""Telling what a test run made from what a person may have saved meanwhile."""

import re
from pathlib import PurePosixPath

from keystone.ecosystems.registry import SUFFIXES, names
from keystone.text.patterns import regex

_SOURCE_SUFFIXES = {
    *SUFFIXES,
    *(
        ".css",
        ".scss",
        ".swift",
        ".lua",
        ".pl",
        ".sh",
        ".bash",
        ".sql",
        ".proto",
        ".graphql",
        ".tf",
    ),
    *(".feature", ".md", ".rst", ".toml", ".yaml", ".yml", ".ini", ".cfg", ".mk"),
}
_SOURCE_NAMES = (
    "Makefile",
    "Dockerfile",
    ".env",
    *names(lambda x: f"{x.files.manifests} {x.files.configuration}"),
)
# Reports and builds hold scripts and generated code, which nobody edits.
_OUTPUT_FOLDERS = {
    "build",
    "dist",
    "out",
    "coverage",
    "test-results",
    *names(lambda each: each.files.outputs),
}
_GENERATED = regex(
    r"(?:^|/)[^/]*(?:junit|coverage|cobertura|report|results?|ctrf|cache)[^/]*(?:/|$)"
    r"|\.(?:log|out|info|lcov|tap|prof|profraw|tmp|pid|db|sqlite3?|o)$"
    f"|(?:{'|'.join(map(re.escape, names(lambda each: each.files.generated)))})(?:/|$)",
    re.I,
)


def looks_like_source(path: str) -> bool:
    file = PurePosixPath(path)
    return file.suffix.lower() in _SOURCE_SUFFIXES or any(map(file.match, _SOURCE_NAMES))


def looks_generated(path: str) -> bool:
    """Whether a file is a report or the like by its name alone, whoever made it."""
    return output_folder(path) is not None or _GENERATED.search(path) is not None


def output_folder(path: str) -> str | None:
    """The outermost folder above `path` that tools commonly write into."""
    folders = path.split("/")[:-1]
    depth = next((at for at, name in enumerate(folders) if name in _OUTPUT_FOLDERS), None)
    return None if depth is None else "/".join(folders[: depth + 1])

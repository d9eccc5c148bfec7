"""Finding a changed package's consumers where its own runner would not look."""

import re
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path, PurePosixPath
from posixpath import basename

from keystone.ecosystems.affected.protocol import DoubtError
from keystone.ecosystems.affected.search import holding
from keystone.ecosystems.commands.folder import Folder
from keystone.ecosystems.registry import SUFFIXES, names

CODE = (*SUFFIXES, ".sh")
_MANIFESTS = [name for name in names(lambda each: each.files.manifests) if "*" not in name]
_BUILD_FILES = (*_MANIFESTS, "tsconfig.json", "requirements.txt")


def check_consumers(
    root: Path, files: Sequence[str], changed: Sequence[str], suite_folders: Collection[str]
) -> None:
    """Raises `DoubtError` if a file outside a changed suite or workspace package refers to it."""
    packages = {
        str(folder): path
        for path in changed
        for folder in PurePosixPath(path).parents[:-1]
        if str(folder) in suite_folders
        or any((root / folder / name).is_file() for name in ("package.json", "go.mod"))
    }
    for folder, path in packages.items():
        outside = [
            p for p in files if p.endswith(CODE + _BUILD_FILES) and not p.startswith(f"{folder}/")
        ]
        signs = "|".join(_references(Folder(root, root).below(folder), changed))
        if consumer := next(holding(root, outside, signs), None):
            raise DoubtError(f"{path} has consumers in other packages, such as {consumer}")


def _references(package: Folder, changed: Sequence[str]) -> Iterator[str]:
    """Patterns for the ways to refer to a package: by path, by its name, or by a module's."""
    folder = package.shown(".")
    yield rf"\.\./(?:[\w.-]+/)*{re.escape(basename(folder))}(?![\w.-])"
    yield rf"""["'](?:\./)?{re.escape(folder)}/"""
    texts = (package.text(name) for name in _MANIFESTS)
    for text in texts:
        if name := re.search(r'^\W*(?:"name": *|name *[=:] *|module +)"?([\w@./-]+)', text, re.M):
            yield rf"""["']{re.escape(name[1])}["'/@=<>~\[]|^{re.escape(name[1])} *[=:.]"""
    for path in (
        path for path in changed if path.startswith(f"{folder}/") and path.endswith(".py")
    ):
        top = path.removeprefix(f"{folder}/").removeprefix("src/").partition("/")[0]
        if not top.startswith("test"):
            yield rf"^\s*(?:from|import) +(?:[\w.]+\.)?{re.escape(top.removesuffix('.py'))}\b"

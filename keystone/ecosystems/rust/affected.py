"""Cargo: the workspace's changed crates, and those that depend on them."""

from pathlib import Path

import msgspec

from keystone.ecosystems.affected.protocol import DoubtError, Selection, Target
from keystone.ecosystems.affected.search import holding, query
from keystone.text.patterns import regex

_WHOLE_WORKSPACE = regex(r" --(?:workspace|all)(?= |$)")
_OWN_CHOICE = regex(r"--(?:exclude|package|features|manifest-path)|-[pF]")
_BORROWS_SOURCE = r'(?:#\[path *= *|include\w*!\(\s*)"\.\./[^"]*\.rs"'


class _Dependency(msgspec.Struct):
    name: str


class _Crate(msgspec.Struct):
    name: str
    manifest_path: str
    dependencies: list[_Dependency]


class _Metadata(msgspec.Struct):
    packages: list[_Crate]


def select(target: Target) -> Selection | None:
    target.require_suffix(".rs")
    is_plain = target.is_direct and not any(map(_OWN_CHOICE.match, target.words))
    if not is_plain or not _WHOLE_WORKSPACE.search(target.command):
        return None
    sources = (path for path in target.files if path.endswith(".rs"))
    if borrower := next(holding(target.folder.root, sources, _BORROWS_SOURCE), None):
        raise DoubtError(f"{borrower} includes a source file by its path")
    answer = query(target.step.folder, "cargo", "metadata", "--no-deps", "--format-version=1")
    crates = msgspec.json.decode(answer.encode(errors="replace"), type=_Metadata).packages
    affected = {_crate_of(target.folder.root, path, crates) for path in target.changed}
    while users := {
        crate.name
        for crate in crates
        if crate.name not in affected and any(each.name in affected for each in crate.dependencies)
    }:
        affected |= users
    chosen = "".join(f" -p {name}" for name in sorted(affected))
    return Selection(_WHOLE_WORKSPACE.sub(chosen, target.command), may_be_empty=True)


def _crate_of(root: Path, path: str, crates: list[_Crate]) -> str:
    names = {Path(crate.manifest_path).parent.resolve(): crate.name for crate in crates}
    folder = next((at for at in (root / path).parents if (at / "Cargo.toml").is_file()), root)
    if folder.resolve() not in names:
        raise DoubtError(f"{path} is in no crate of the workspace, and any may use it")
    return names[folder.resolve()]

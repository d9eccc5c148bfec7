"""Whether the tests imported the product from another checkout, or from an older install."""

import filecmp
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import msgspec

from keystone.ecosystems.running.protocol import Launch
from keystone.vcs.git import top_level

_HOMES = ("", "src", "lib", "python")
_INSTALLED = {"site-packages", "dist-packages"}


def other_copies(launch: Launch, kind: str) -> Iterator[str]:
    """`kind` picks our reporter's lists: `tested` by a runner, or `imported` by any Python."""
    root, modules = launch.root.resolve(), sorted(set(_modules(launch, kind)))
    bases, files = {launch.folder.resolve(), root}, {Path(file).resolve() for _, file in modules}
    homes = [base / name for base in bases for name in _HOMES]
    # In a `src` that is a package, `src/redis/` is `src.redis` and no twin of `redis`.
    homes = [home for home in homes if home / "__init__.py" not in files]
    for name, file in modules:
        loaded = Path(file).resolve()
        depth = name.count(".") + 1 + (loaded.name == "__init__.py")
        twins = [home.joinpath(*Path(file).parts[-depth:]) for home in homes]
        is_installed = not _INSTALLED.isdisjoint(loaded.parts)
        if not is_installed:
            top, ours = top_level(loaded.parent), top_level(root)
            if top == ours if top else loaded.is_relative_to(root):
                continue
            twins += [ours / loaded.relative_to(top)] if top and ours else []
        own = next((twin.resolve() for twin in twins if twin.is_file()), loaded)
        if own != loaded and (not is_installed or (own not in files and _differs(own, loaded))):
            yield f"`{name}` from {loaded}"


def _modules(launch: Launch, kind: str) -> Iterator[tuple[str, str]]:
    """The name and the file of each outermost module."""
    for path in (launch.scratch / "journals").glob(f"*.{kind}"):
        with suppress(msgspec.DecodeError):  # cut short, and then so is the journal
            yield from msgspec.json.decode(path.read_bytes(), type=list[tuple[str, str]])


def _differs(own: Path, installed: Path) -> bool:
    """An install of today's code is as good as the code. A build may stamp the version."""
    pairs = [(own, installed)]
    if own.name == "__init__.py":
        files = (path for path in own.parent.rglob("*.py") if "version" not in path.name)
        pairs = [(path, installed.parent / path.relative_to(own.parent)) for path in files]
    return any(copy.is_file() and not filecmp.cmp(path, copy, False) for path, copy in pairs)

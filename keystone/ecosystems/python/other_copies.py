"""Whether the tests imported the product from another checkout, or from an older install."""

import filecmp
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import msgspec

from keystone.ecosystems.running.protocol import Launch
from keystone.vcs.git import top_level

_INSTALLED = {"site-packages", "dist-packages"}


def other_copies(launch: Launch) -> Iterator[str]:
    root = launch.root.resolve()
    homes = [base / x for base in {launch.folder.resolve(), root} for x in ("", "src", "lib")]
    for name, file in sorted(set(_imported(launch))):
        loaded = Path(file).resolve()
        depth = name.count(".") + 1 + (loaded.name == "__init__.py")
        twins = [home.joinpath(*Path(file).parts[-depth:]) for home in homes]
        if _INSTALLED.isdisjoint(loaded.parts):
            top, ours = top_level(loaded.parent), top_level(root)
            if top == ours if top else loaded.is_relative_to(root):
                continue
            twins += [ours / loaded.relative_to(top)] if top and ours else []
        own = next((twin.resolve() for twin in twins if twin.is_file()), loaded)
        if own != loaded and (_INSTALLED.isdisjoint(loaded.parts) or _differs(own, loaded)):
            yield f"`{name}` from {loaded}"


def _imported(launch: Launch) -> Iterator[tuple[str, str]]:
    """The name and the file of each outermost module, as our reporter lists them."""
    for path in (launch.scratch / "journals").glob("*.imported"):
        with suppress(msgspec.DecodeError):  # cut short, and then so is the journal
            yield from msgspec.json.decode(path.read_bytes(), type=list[tuple[str, str]])


def _differs(own: Path, installed: Path) -> bool:
    """An install of today's code is as good as the code. A build may stamp the version."""
    pairs = [(own, installed)]
    if own.name == "__init__.py":
        files = (path for path in own.parent.rglob("*.py") if "version" not in path.name)
        pairs = [(path, installed.parent / path.relative_to(own.parent)) for path in files]
    return any(copy.is_file() and not filecmp.cmp(path, copy, False) for path, copy in pairs)

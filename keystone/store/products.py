"""The files that our runs made in the project, remembered from run to run."""

from pathlib import Path

from msgspec import Struct

from keystone.store import layout, records
from keystone.text.stamps import Stamp, stamp


class Products(Struct, frozen=True):
    files: dict[str, Stamp] = {}  # as each was when the run ended
    doubtful: tuple[str, ...] = ()  # they appeared in one run, so a person may have saved them
    trees: dict[str, str] = {}  # the latest run's tree, by the recipe that gives it
    version: int = 1


def stored_products(root: Path) -> Products:
    return records.load(root, layout.PRODUCTS, Products) or Products()


def load_products(root: Path) -> dict[str, Stamp]:
    """Those that are no part of the work. A doubtful one is, as soon as someone changes it."""
    stored = stored_products(root)
    edited = {path for path in stored.doubtful if stamp(root / path) != stored.files.get(path)}
    return {path: was for path, was in stored.files.items() if path not in edited}


def save_products(root: Path, products: Products) -> None:
    if products != stored_products(root):
        records.save(root, layout.PRODUCTS, products, indent=False)

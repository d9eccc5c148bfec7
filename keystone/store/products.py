"""The files that our runs made in the project, remembered from run to run."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from keystone.store import layout, records

Products = dict[str, tuple[int, int] | None]  # each file's size and time when the run ended


@dataclass(frozen=True)
class _ProductsFile:
    files: Products
    version: int = 1


def load_products(root: Path) -> Products:
    stored = records.load(root, layout.PRODUCTS, _ProductsFile)
    return stored.files if stored else {}


def save_products(root: Path, products: Mapping[str, tuple[int, int] | None]) -> None:
    records.save(root, layout.PRODUCTS, _ProductsFile(dict(products)), indent=False)

"""The committed requirements: one file for each approved block, so that branches never conflict."""

import re
from pathlib import Path

from keystone.model.requirements import Delivery, Requirement
from keystone.store import disk, layout, records
from keystone.text.files import read_text

FOLDER = layout.REQUIREMENTS


def load_deliveries(root: Path) -> dict[str, Delivery]:
    """By path, oldest first. People and git's filters may save them in any encoding."""
    paths = [f"{FOLDER}/{path.name}" for path in sorted((root / FOLDER).glob("*.json"))]
    return {x: records.decode(read_text(root / x, x).encode(), Delivery, x) for x in paths}


def delivery_paths(root: Path, block: str) -> list[str]:
    """Empty until a review, here or in another clone, has kept the block's requirements."""
    return [f"{FOLDER}/{path.name}" for path in (root / FOLDER).glob(f"{block}*.json")]


def kept_requirements(root: Path, but: str | None = None) -> list[Requirement]:
    """Those of all blocks but one."""
    deliveries = (each for each in load_deliveries(root).values() if each.block != but)
    return [each for delivery in deliveries for each in delivery.requirements]


def save_delivery(root: Path, delivery: Delivery, path: str | None = None) -> str:
    """The caller holds the lock."""
    words = re.findall(r"[^\W_]{1,20}", delivery.title.lower())[:3]
    path = path or f"{FOLDER}/{'-'.join((delivery.block, *words))}.json"
    disk.track_team_folders(root)
    records.save(root, path, delivery)
    return path

"""Which branch's block is in `state.json` and `block.json`. The fast paths read this."""

import json

from keystone.store import disk, layout
from keystone.store.layout import Root

FORMAT_VERSION = 1
NOBODY = ("", "")  # halfway through a switch, when the old block is parked already


def noted_branch(root: Root) -> tuple[str, str] | None:
    """Its name and birth. None where nothing was noted, as under the first release."""
    try:
        with open(f"{root}/{layout.BRANCH}", "rb") as file:
            noted = json.load(file)
        return noted["branch"], noted["birth"]
    except (OSError, ValueError, LookupError, TypeError):
        return None


def note_branch(root: Root, branch: str, birth: str) -> None:
    noted = {"version": FORMAT_VERSION, "branch": branch, "birth": birth}
    disk.replace_file(f"{root}/{layout.BRANCH}", f"{json.dumps(noted)}\n".encode())

"""A block belongs to its branch. `state.json` and `block.json` are those of the one checked out.

Every command asks this first, `state get` too, so it imports nothing heavy until a branch changes.
"""

from keystone.store import disk, layout
from keystone.store.branch_note import noted_branch
from keystone.store.layout import Root
from keystone.vcs.head import Checkout


def follow_branch(root: Root) -> None:
    """Nothing is swapped under a decision that is being recorded."""
    checkout = Checkout.around(root) if layout.has_state(root) else None
    if checkout is None or disk.is_locked_here(root):
        return
    branch = checkout.branch()
    if noted_branch(root) != (branch, checkout.birth(branch)):
        from keystone.project.switching import switch

        switch(root, checkout)

"""`check`: is there fresh evidence? It runs nothing, and loads as little as it can."""

from keystone.errors import KeystoneError, RefusedError
from keystone.project.project import Project
from keystone.stages.freshness import latest_receipt, stale_pass
from keystone.store.blocks import load_block
from keystone.vcs.history import resolve


def check_verified(project: Project) -> None:
    if project.state is None:
        cause = "No verify has left a receipt, since the project has no state."
        raise RefusedError(cause, "Run `keystone init`, then follow `keystone next`.")
    receipt = latest_receipt(project, load_block(project.root))
    if stale := stale_pass(project, receipt):
        raise RefusedError(stale, "Run `keystone verify`.")


def check_gated(project: Project, ref: str | None) -> None:
    from keystone.gates.memos import full_run, stale_gate

    commit = resolve(project.root, ref) if ref else None
    if ref and not commit:
        raise KeystoneError(f"{ref} is not a commit here.", "Name a commit, a branch or a tag.")
    if stale := stale_gate(project, commit):
        raise RefusedError(stale, f"Run `{full_run(project)}`.")

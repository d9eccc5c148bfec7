"""Whether a receipt still speaks for the project as it is now. This runs no project command."""

import os
from contextlib import suppress

from keystone.errors import KeystoneError
from keystone.evidence.memos import later_failure
from keystone.model.block import Block
from keystone.model.commands import Kind
from keystone.model.config import Config
from keystone.model.receipt import Binding, Receipt
from keystone.model.verdict import Result
from keystone.plans.locate import plan_file
from keystone.project.project import Project
from keystone.store.history import load_history
from keystone.store.receipts import load_receipt
from keystone.text.digest import digest
from keystone.text.files import read_bytes


def latest_receipt(project: Project, block: Block) -> Receipt | None:
    """Only one that this block made here: a pulled receipt opens no guard."""
    receipt = load_receipt(project.root, block.receipt)
    return receipt if receipt and receipt.block == block.id and not receipt.origin else None


def stale_pass(project: Project, receipt: Receipt | None) -> str:
    """Why there is no fresh pass; empty when there is one."""
    if receipt is None:
        return "No verify has left a receipt for this work."
    if receipt.result is not Result.PASS:
        return f"The latest verify ended in {receipt.result} ({receipt.reasons[0].code})."
    return expired(project, receipt) or _overruled(project, receipt)


def expired(project: Project, receipt: Receipt) -> str:
    """What has changed since a receipt was made; empty when nothing has."""
    bound = receipt.binding
    override = os.environ.get("PROJECT_TEST_CMD", "").strip()
    if test_settings_digest(project.config) != bound.settings or (
        override and digest(override) not in bound.test_commands
    ):
        return "The test command has changed since the latest verify."
    if not says_the_same(project, bound):
        return "The criteria, links or waivers have changed since the latest verify."
    if project.fingerprint(bound.plan, bound.report) != receipt.tree:
        return "Files have changed since the latest verify."
    return ""


def _overruled(project: Project, receipt: Receipt) -> str:
    """The latest run on a tree has the last word."""
    tree, bound = receipt.tree or "", receipt.binding
    trees = {tree, project.history_tree(tree, bound.plan, bound.report)}
    return later_failure(load_history(project.root), receipt.id, receipt.created, trees)


def says_the_same(project: Project, bound: Binding) -> bool:
    if documents_digest(project, bound.plan) == bound.documents:
        return True
    from keystone.plans.read import is_approved  # loads the Markdown parser
    from keystone.stages.documents import read_agreement

    try:
        agreement = read_agreement(project, bound.plan)
    except KeystoneError:
        return False
    # A spec that serves as the plan lies outside the tree, and must stay approved.
    if agreement.plan and bound.plan == bound.spec and not is_approved(agreement.plan.status):
        return False
    return agreement.digest() == bound.agreement


def documents_digest(project: Project, plan: str | None) -> str:
    contents = []
    for path in filter(None, (plan, project.contract_of(plan))):
        with suppress(KeystoneError):
            contents.append(read_bytes(project.root / plan_file(project.root, path), path))
    return digest(*contents, *project.config.plan_headings)


def test_settings_digest(config: Config) -> str:
    """The config lies outside the fingerprint, so what it says about the tests is bound here."""
    return digest(
        *(
            digest(suite.folder, test.text if test else "-", *suite.result_files)
            for suite in config.suites
            for test in [suite.commands.get(Kind.TEST)]
        )
    )

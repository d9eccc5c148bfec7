"""Finding a receipt, and rendering it in the format that was asked for."""

from enum import StrEnum
from pathlib import Path

from keystone.errors import KeystoneError
from keystone.model.receipt import Receipt
from keystone.model.verdict import Result
from keystone.project.project import open_project
from keystone.reports.ctrf import ctrf_document
from keystone.reports.intoto import intoto_statement
from keystone.reports.junit import junit_xml
from keystone.reports.pull_request import pull_request_markdown
from keystone.reports.receipt_html import receipt_html
from keystone.stages.freshness import expired
from keystone.store import layout, records
from keystone.store.receipts import RECEIPT, receipt_file, receipt_ids, run_folder, without_secrets
from keystone.store.shared import JOB_ORIGIN, decode_receipt, pulled_receipts
from keystone.text.clean import listed
from keystone.text.secrets import secret_values
from keystone.vcs.fingerprint import commit_fingerprint
from keystone.vcs.history import resolve


class Format(StrEnum):
    MARKDOWN = "markdown"
    HTML = "html"
    JUNIT = "junit"
    CTRF = "ctrf"
    IN_TOTO = "in-toto"


def find_receipt(root: Path, run: str | None = None) -> Receipt:
    """`run` is a run's id, the start of one, or a receipt's path; by default, our latest."""
    path = _locate(root, run)
    return without_secrets(decode_receipt(path.read_bytes(), str(path)), secret_values())


def expired_pass(root: Path, receipt: Receipt) -> str:
    """What is known to have changed since a pass; empty if nothing is, or if it is no pass."""
    try:
        return expired(open_project(root), receipt) if receipt.result is Result.PASS else ""
    except KeystoneError:  # a receipt is still worth reading when the settings are broken
        return ""


def render(root: Path, receipt: Receipt, form: Format) -> str:
    match form:
        case Format.MARKDOWN:
            return pull_request_markdown(receipt)
        case Format.HTML:
            return receipt_html(receipt)
        case Format.JUNIT:
            return junit_xml(receipt)
        case Format.CTRF:
            document = ctrf_document(receipt)
        case Format.IN_TOTO:
            document = intoto_statement(receipt, tested_commit=_tested_commit(root, receipt))
    return records.encode(document, indent=True).decode()


def _locate(root: Path, run: str | None) -> Path:
    own = {name: str(receipt_file(root / run_folder(name))) for name in receipt_ids(root)}
    if run is None:
        of_jobs = f"{layout.SHARED}/{JOB_ORIGIN}"
        own = own or {
            k: v for k, v in sorted(pulled_receipts(root).items()) if v.startswith(of_jobs)
        }
        if not own:
            fix = "Run `keystone verify`, which keeps one after `keystone init`; or name a run."
            raise KeystoneError("No verify has left a receipt in this project.", fix)
        return root / own.popitem()[1]
    known = pulled_receipts(root) | own
    if run in known:
        return root / known[run]
    for given in (Path(run), root / run):
        folder = given.parent if given.name == RECEIPT else given
        if path := next(filter(Path.is_file, (given, receipt_file(folder))), None):
            return path
    matches = sorted(name for name in known if run and name.startswith(run))
    if len(matches) == 1:
        return root / known[matches[0]]
    if matches:
        raise KeystoneError(f"{run} could be {listed(matches)}.", "Give more of the run's id.")
    latest = f" The latest: {listed(sorted(known, reverse=True))}." if known else ""
    raise KeystoneError(f"There is no run or file {run}.", f"Name a run or a {RECEIPT}.{latest}")


def _tested_commit(root: Path, receipt: Receipt) -> bool:
    """A pass on a tree with uncommitted edits says nothing about the commit under them."""
    commit = receipt.commit or ""
    if not commit.isalnum() or resolve(root, commit) != commit:
        return False
    omit = open_project(root).omissions(receipt.binding.plan, receipt.binding.report)
    return commit_fingerprint(root, commit, omit) == receipt.tree

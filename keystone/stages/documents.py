"""Reading a project's plan and contract, now or at a commit, and editing the contract."""

from collections.abc import Callable
from pathlib import Path

from msgspec.structs import replace

from keystone.errors import KeystoneError
from keystone.evidence.agreement import Agreement, is_same_work
from keystone.model.plans import Contract, Plan
from keystone.model.verdict import Code, Reason
from keystone.plans.contract import parse_contract, read_contract
from keystone.plans.locate import likely_plans, split_name
from keystone.plans.read import parse_plan, read_plan
from keystone.project.project import Project
from keystone.store import disk, layout
from keystone.text.clean import listed
from keystone.text.files import decode, encoding_of, read_bytes
from keystone.vcs.history import read_blobs


def read_agreement(project: Project, plan: str | None) -> Agreement:
    root = project.root
    return Agreement(
        read_plan(root, plan, project.config.plan_headings) if plan else None,
        read_contract(root, project.contract) if project.contract else Contract(),
    )


def agreement_at(project: Project, plan: str | None, commit: str) -> Agreement:
    """What the same files said in a commit. One that cannot be read there counts as absent."""
    file, part = split_name(project.root, plan or "")
    blobs = read_blobs(project.root, commit, filter(None, (file, project.contract)))
    try:
        texts = {path: decode(data, path) for path, data in blobs.items()}
        headings, contract = project.config.plan_headings, project.contract
        return Agreement(
            parse_plan(texts[file], file, headings, part) if file in texts else None,
            parse_contract(texts[contract], contract) if contract in texts else Contract(),
        )
    except KeystoneError:
        return Agreement(None, Contract())


def left_over(then: Agreement, now: Agreement) -> Contract:
    """The entries that an earlier piece of work left in the contract."""
    is_other_work = then.planned and not is_same_work(then.planned, now.planned)
    return then.contract if is_other_work else Contract()


def lack_of_plan(
    root: Path, plan: Plan | None, missing: str | None = None, naming: str = "--plan FILE"
) -> Reason:
    """Why there are no criteria. `missing` is a path that was asked for and is not there."""
    if plan is None:
        detail = f"there is no plan {missing}" if missing else "no plan.md was found"
        fix = f"Write one (`keystone plan new`), or name it with `{naming}`"
        likely = likely_plans(root)
        return Reason(Code.NO_PLAN, detail, f"{fix}: {listed(likely, 5)}" if likely else f"{fix}.")
    if plan.unfilled:
        detail = f"{plan.path} is an unfilled template"
        return Reason(Code.NO_CRITERIA, detail, "Replace its placeholders with real criteria.")
    if plan.tasks:
        fix = f"Choose one with `{plan.path}#ID`: {listed(plan.tasks, 12)}."
        return Reason(Code.NO_CRITERIA, f"{plan.path} holds tasks, and none was chosen", fix)
    fix = 'List them under "## Done criteria", or name their heading with `--section HEADING`'
    others = listed([f'"{title}"' for title in plan.unread], 6)
    fix = f"{fix}: {others}" if others else f"{fix}."
    if plan.format in ("beads", "task-master"):
        fix = f"Write them in the task, or choose another with `FILE#ID`. {others}".strip()
    return Reason(Code.NO_CRITERIA, f"{plan.path} has no done criteria", fix)


def edit_contract(project: Project, edit: Callable[[str], str]) -> str:
    """Rewrites the contract in the encoding and line ends that it has. Returns its path."""
    path = project.contract or new_contract_path(project)
    exists = (project.root / path).exists()
    data = read_bytes(project.root / path, path) if exists else b""
    text, encoding = decode(data, path), encoding_of(data)
    edited = edit(text)
    if edited != text:
        ends = "\r\n" if "\r\n" in data.decode(encoding) else "\n"
        disk.replace_file(
            project.root / path, edited.replace("\n", ends).encode(encoding, "replace")
        )
    return path


def new_contract_path(project: Project) -> str:
    """Beside a plan in `.keystone/`, else at the root, where reviewers and CI will see it."""
    is_inside = project.plan is not None and project.plan.startswith(f"{layout.HOME}/")
    return layout.CONTRACT if is_inside else "test_contract.md"


def shown_agreement(project: Project, file: str | None) -> Agreement:
    """The contract belongs to the project's own plan, and to no other file."""
    path = project.path_of(file) if file else project.plan
    return read_agreement(
        project if path == project.plan else replace(project, contract=None), path
    )

"""Reading a project's plan and contract, now or at a commit, and editing the contract."""

from collections.abc import Callable
from pathlib import Path

from msgspec.structs import replace

from keystone.errors import KeystoneError
from keystone.evidence.agreement import Agreement, is_same_work
from keystone.model.plans import Contract, Plan
from keystone.model.verdict import Code, Reason
from keystone.plans.contract import parse_contract, read_contract
from keystone.plans.locate import likely_plans, own_contract, split_name
from keystone.plans.read import parse_plan, read_plan
from keystone.project.project import Project
from keystone.store import disk, layout
from keystone.text.clean import listed
from keystone.text.files import decode, encoding_of, read_bytes
from keystone.vcs.history import read_blobs


def read_agreement(project: Project, plan: str | None) -> Agreement:
    root, contract = project.root, project.contract_of(plan)
    return Agreement(
        read_plan(root, plan, project.config.plan_headings) if plan else None,
        read_contract(root, contract) if contract else Contract(),
    )


def agreement_at(project: Project, plan: str | None, commit: str) -> Agreement:
    """What the same files said in a commit. One that cannot be read there counts as absent."""
    file, part = split_name(project.root, plan or "")
    headings, contract = project.config.plan_headings, project.contract_of(plan)
    blobs = read_blobs(project.root, commit, filter(None, (file, contract)))
    try:
        texts = {path: decode(data, path) for path, data in blobs.items()}
        return Agreement(
            parse_plan(texts[file], file, headings, part) if file in texts else None,
            parse_contract(texts[contract], contract) if contract in texts else Contract(),
        )
    except KeystoneError:
        return Agreement(None, Contract())


def left_over(root: Path, then: Agreement, now: Agreement) -> Contract:
    """The entries that an earlier piece of work left in the contract."""
    if then.plan is None:  # they were written before this plan was, unless it is `plan.md`
        is_other_work = now.plan is not None and own_contract(root, now.plan.path) is not None
    else:
        is_other_work = bool(then.planned) and not is_same_work(then.planned, now.planned)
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
    if plan.criteria:
        detail = f"every criterion in {plan.path} is left for later"
        return Reason(Code.NO_CRITERIA, detail, "Remove (later) from those that this work meets.")
    if plan.tasks:
        fix = f"Choose one with `{plan.path}#ID`: {listed(plan.tasks, 12)}."
        return Reason(Code.NO_CRITERIA, f"{plan.path} holds tasks, and none was chosen", fix)
    fix = 'List them under "## Done criteria", or name their heading with `--section HEADING`'
    others = listed([f'"{title}"' for title in plan.unread], 6)
    fix = f"{fix}: {others}" if others else f"{fix}."
    if plan.format in ("beads", "task-master"):
        fix = f"Write them in the task, or choose another with `FILE#ID`. {others}".strip()
    return Reason(Code.NO_CRITERIA, f"{plan.path} has no done criteria", fix)


def edit_contract(project: Project, edit: Callable[[str], str], plan: str | None = None) -> str:
    """Rewrites the contract in the encoding and line ends that it has. Returns its path."""
    path = _contract_to_edit(project, plan or project.plan)
    exists = (project.root / path).exists()
    data = read_bytes(project.root / path, path) if exists else b""
    text, encoding = decode(data, path), encoding_of(data)
    edited = edit(text)
    if edited != text:
        if path.startswith(f"{layout.PLANS}/"):
            disk.track_team_folders(project.root)
        ends = "\r\n" if "\r\n" in data.decode(encoding) else "\n"
        disk.replace_file(
            project.root / path, edited.replace("\n", ends).encode(encoding, "replace")
        )
    return path


def _contract_to_edit(project: Project, plan: str | None) -> str:
    """The plan's own, unless it uses another already. That of `plan.md` goes beside it."""
    found, own = project.contract_of(plan), own_contract(project.root, plan)
    is_stated = project.state is not None and found == project.state.artifacts.test_contract
    if found and (is_stated or not own or read_contract(project.root, found) != Contract()):
        return found
    is_inside = plan is not None and plan.startswith(f"{layout.HOME}/")
    return own or (layout.CONTRACT if is_inside else "test_contract.md")


def shown_agreement(project: Project, file: str | None) -> Agreement:
    """`test_contract.md` belongs to the project's own plan, and to no other file."""
    path = project.path_of(file) if file else project.plan
    found = read_agreement(project, path)
    is_own = path == project.plan or project.contract_of(path) == own_contract(project.root, path)
    return found if is_own else replace(found, contract=Contract())

"""The first row of the verdict table: reasons to run nothing. All that hold are reported."""

from collections.abc import Iterator

from keystone.evidence.linking import Linker
from keystone.machine.position import due_stage
from keystone.model.verdict import Code, Reason
from keystone.model.workflow import Builtin
from keystone.plans.read import is_approved
from keystone.stages import checks, documents
from keystone.stages.verify.case import Case

_NEEDS_A_PLAN = {Code.SPEC_NOT_APPROVED, Code.NO_PLAN, Code.NO_CRITERIA}


def obstacles(case: Case) -> Iterator[Reason]:
    if case.spec and not is_approved(case.spec.status):
        detail = f"the status of {case.spec.path} is {case.spec.status or 'not stated'}"
        fix = "Have its owner approve it (`status: approved`), or leave out `--spec`."
        yield Reason(Code.SPEC_NOT_APPROVED, detail, fix)
    for reason in checks.lack_of_command(case.suites):
        if not (case.exception and reason.code is Code.NO_COMMAND):
            yield reason
    if not case.agreement.criteria:
        yield documents.lack_of_plan(case.project.root, case.agreement.plan, case.binding.plan)
    elif case.work and not case.exception and not _is_anything_linked(case):
        fix = "Run `keystone plan link`, which suggests a test for each criterion."
        yield Reason(Code.NO_CONTRACT, "nothing links any criterion to evidence", fix)
    if case.work and (refusal := case.work.refusal(Builtin.VERIFY)):
        yield Reason(Code.NOT_IMPLEMENTED, refusal.cause.rstrip("."), refusal.fix)
    if case.request.base and case.base is None:
        detail = f"`{case.request.base}` is unknown here, or shares no history with HEAD"
        fix = "Fetch it with its history (`git fetch --unshallow`; in Actions, `fetch-depth: 0`)."
        yield Reason(Code.NO_BASE, detail, fix)


def unblocking_stage(case: Case, codes: set[Code]) -> str | None:
    """Where to go after a blocked verify; None to follow the workflow's own route."""
    if not codes.isdisjoint(_NEEDS_A_PLAN):
        return Builtin.PLAN
    if case.work and Code.NOT_IMPLEMENTED in codes:
        return due_stage(case.work.workflow, case.work.facts)
    return None


def _is_anything_linked(case: Case) -> bool:
    """A pinned test that is gone was a link; its loss is a graver reason than this one."""
    criteria, seal = case.agreement.criteria, case.block.seal
    if any(each.links for each in criteria) or case.request.evidence or (seal and seal.pins):
        return True
    linker = Linker(criteria, case.files, case.past)
    return any(linker.links(each) for each in criteria)

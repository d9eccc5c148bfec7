"""The first row of the verdict table: reasons to run nothing. All that hold are reported."""

from collections.abc import Iterator

from keystone.machine.position import due_stage
from keystone.model.verdict import Code, Reason
from keystone.model.workflow import Builtin
from keystone.plans.read import is_approved
from keystone.stages import checks, documents
from keystone.stages.seal import static_linker
from keystone.stages.verify.inputs import Inputs

_NEEDS_A_PLAN = {Code.SPEC_NOT_APPROVED, Code.NO_PLAN, Code.NO_CRITERIA}


def obstacles(inputs: Inputs) -> Iterator[Reason]:
    if inputs.spec and not is_approved(inputs.spec.status):
        detail = f"the status of {inputs.spec.path} is {inputs.spec.status or 'not stated'}"
        fix = "Have its owner approve it (`status: approved`), or leave out `--spec`."
        yield Reason(Code.SPEC_NOT_APPROVED, detail, fix)
    for reason in checks.lack_of_command(inputs.suites, inputs.agreement.criteria):
        if not (inputs.exception and reason.code is Code.NO_COMMAND):
            yield reason
    if not (inputs.agreement.criteria or inputs.is_planless):
        yield documents.lack_of_plan(
            inputs.project.root, inputs.agreement.plan, inputs.binding.plan
        )
    elif (
        inputs.work
        and not (inputs.exception or inputs.is_planless)
        and not _is_anything_linked(inputs)
    ):
        fix = "Run `keystone plan link`, which suggests a test for each criterion."
        yield Reason(Code.NO_CONTRACT, "nothing links any criterion to evidence", fix)
    if inputs.work and (refusal := inputs.work.refusal(Builtin.VERIFY)):
        yield Reason(Code.NOT_IMPLEMENTED, refusal.cause.rstrip("."), refusal.fix)
    if inputs.request.base and inputs.base is None:
        detail = f"`{inputs.request.base}` is unknown here, or shares no history with HEAD"
        fix = "Fetch it with its history (`git fetch --unshallow`; in Actions, `fetch-depth: 0`)."
        yield Reason(Code.NO_BASE, detail, fix)


def unblocking_stage(inputs: Inputs, codes: set[Code]) -> str | None:
    """Where to go after a blocked verify; None to follow the workflow's own route."""
    if not codes.isdisjoint(_NEEDS_A_PLAN):
        return Builtin.PLAN
    if inputs.work and Code.NOT_IMPLEMENTED in codes:
        return due_stage(inputs.work.workflow, inputs.work.facts)
    return None


def _is_anything_linked(inputs: Inputs) -> bool:
    """A pinned test that is gone was a link; its loss is a graver reason than this one."""
    criteria, seal = inputs.agreement.criteria, inputs.sealed.seal
    if any(each.links for each in criteria) or inputs.request.evidence or (seal and seal.pins):
        return True
    if inputs.at_base and inputs.at_base.criteria:  # its tests may be the base's
        return True
    linker = static_linker(inputs.project, inputs.block, inputs.agreement, inputs.start)
    return any(linker.links(each) for each in criteria)

"""`implement done`: the claim that verify will check."""

from msgspec.structs import replace

from keystone.model.outcomes import Step
from keystone.model.workflow import Builtin, Decision
from keystone.project.project import Project
from keystone.stages.work import Entry, deciding, record

_ONE_RUN = (
    "to push afterwards, use `keystone verify --full`: one run serves the review and the push"
)


def finish_implementing(project: Project, by: str | None = None) -> Step:
    actor = project.actor(by)
    with deciding(project) as work:
        work.enter(Builtin.IMPLEMENT)
        block = replace(work.block, implementer=actor)
        summary = "The work is claimed to be done"
        entry = Entry(Builtin.IMPLEMENT, Decision.IMPLEMENTED, actor, summary, block)
        return record(work, replace(entry, notes=(_ONE_RUN,)))

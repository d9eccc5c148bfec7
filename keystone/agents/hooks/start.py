"""At the start of a session: where the work stands, in a few lines."""

from contextlib import suppress
from pathlib import Path

from keystone.agents.hooks.edits import note_clean
from keystone.agents.hooks.event import Event
from keystone.agents.hooks.session import Session
from keystone.agents.hosts.protocol import Host, Json
from keystone.agents.reserved import RESERVABLE
from keystone.errors import KeystoneError
from keystone.model.outcomes import Status
from keystone.model.receipt import Met
from keystone.model.workflow import DONE
from keystone.project.project import open_project
from keystone.reports.phrases import capped
from keystone.reports.work_text import next_line
from keystone.stages.status import status
from keystone.text.clean import one_line

MOST_CRITERIA = 5

_WITHOUT_A_PLAN = (
    "Keystone checks the work in this project. After you edit code, and before you say that it is"
    " done, run `keystone gate`. Never skip, delete or weaken a test to make it pass."
)


def on_start(host: Host, event: Event, root: str) -> Json | None:
    session = Session(host.name, event.session)
    with suppress(KeystoneError, OSError):  # the agent should be briefed all the same
        # A session starts again when it is compacted or resumed, and its earlier work still counts.
        if session.since_clean(root) == (None, []) and not event.compacted:
            note_clean(session, Path(root))
    project = open_project(root)
    if project.state:
        return host.add_context(_summary(status(project), project.config.reserved))
    return host.add_context(_WITHOUT_A_PLAN) if project.config.agents_need_gate else None


def _summary(now: Status, reserved: tuple[str, ...]) -> str:
    unmet = [each for each in now.criteria if each.result != Met.PASS and now.next_skill != DONE]
    kept = [f"`keystone {command}`" for command, name in RESERVABLE.items() if name in reserved]
    lines = [
        f"Keystone checks the work in this project. Stage: {now.next_skill}.",
        *([f"Open criteria in {now.plan}:"] if unmet else []),
        *capped([one_line(f"{each.id}: {each.text}", 120) for each in unmet], MOST_CRITERIA),
        *([now.detail] if now.evidence != "none" and now.next_skill != DONE else []),
        *(["This work is escalated: a person should look at it."] if now.escalate else []),
        *([f"Only a person may run {', '.join(kept)}."] if kept else []),
        next_line(now.next_skill, now.next_command),
        "`keystone next` prints the stage's brief.",
    ]
    return "\n".join(lines)

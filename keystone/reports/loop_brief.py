"""The brief that an unattended agent reads on stdin."""

from msgspec.structs import replace

from keystone.model.loop import Run, StepStatus
from keystone.model.outcomes import Briefing
from keystone.model.workflow import Builtin
from keystone.reports.loop_text import row_text
from keystone.reports.work_text import briefing_text
from keystone.text.patterns import regex

PIVOT_AT = 3
RETHINK_AT = 5
_ROWS_SHOWN = 8

_RULES = """\
You are working unattended, one stage at a time. Keystone commits your work, runs the checks and
records each decision, so leave git and the keystone commands alone. A step is undone if it makes
the score worse, touches a .env file or Keystone's config, changes the plan, or adds a waiver or a
`run:` link. Never push, and leave installed dependencies as they are."""
_COMMANDS = (
    "Only `keystone plan link` and `keystone gate --only unit`, which runs the tests, are yours."
)
_NO_COMMANDS = (
    "You may edit files, but not run commands. Link a test by putting the id in its name."
)
_LINK_COMMAND = regex(r"`keystone\s+plan\s+link[^`]*`")
_FINISH = "do this stage's work, then exit"
_ANSWER = (
    "end your answer with one line: `bug: CAUSE` if the code misses the plan",
    "`spec: CAUSE` if the plan asks for the wrong thing, which stops the run for a person",
)
_PIVOT = """\
Change strategy: {count} attempts in a row have made no progress. Do not repeat them. Read the
failing test and the code under it again, and try a different fix."""
_RETHINK = """\
Start over: {count} attempts in a row have made no progress, so the approach itself is wrong. List
what they all assumed, drop that, and design the change anew from the criteria."""
_AFTER = {
    StepStatus.UNDONE: "The last attempt was undone, so its changes are no longer in the files.",
    StepStatus.SYNTAX_ERROR: "The code no longer loads. Fix that first; see the last step above.",
    StepStatus.CRASH: "The test run crashed. Fix that first, or the change will be undone.",
    StepStatus.TIMEOUT: "The last attempt ran out of time and was undone. Avoid whatever hung.",
    StepStatus.OUT_OF_MEMORY: "It ran out of memory and was undone. Try a smaller variant.",
    StepStatus.INTERRUPTED: "The last attempt was interrupted. Look at what it left, and go on.",
}


def agent_brief(briefing: Briefing, run: Run, runs_commands: bool = True) -> str:
    briefing = replace(
        briefing,
        commands=_ANSWER if briefing.stage == Builtin.DIAGNOSE else (_FINISH,),
        # The run has its own answer to going round in circles.
        notes=tuple(note for note in briefing.notes if not note.startswith("escalate:")),
    )
    rows = [row for row in run.rows if row.status is not StepStatus.USAGE_LIMIT]
    history = ["steps so far, with their scores (a pass is 100):"]
    history += map(row_text, rows[-_ROWS_SHOWN:])
    parts = (
        f"{_RULES}\n{_COMMANDS if runs_commands else _NO_COMMANDS}",
        "\n".join(history),
        _AFTER.get(rows[-1].status),
        _nudge(run.stalled),
        briefing_text(briefing),
        run.note,
    )
    brief = "\n\n".join(filter(None, parts)) + "\n"
    return brief if runs_commands else _LINK_COMMAND.sub("the id in the test's name", brief)


def _nudge(stalled: int) -> str:
    if stalled < PIVOT_AT:
        return ""
    return (_PIVOT if stalled < RETHINK_AT else _RETHINK).format(count=stalled)

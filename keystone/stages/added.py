"""The stages that a workflow file adds: one that runs a command, or one that waits for a person."""

from msgspec.structs import replace

from keystone.errors import KeystoneError, RefusedError
from keystone.evidence.runs import judge_command
from keystone.gates.suites import evidence_of
from keystone.machine import engine
from keystone.machine.position import command_for
from keystone.model.outcomes import Step
from keystone.model.workflow import Builtin, Stage
from keystone.project.executor import Executor, Progress
from keystone.project.project import Project
from keystone.stages.work import Entry, Work, deciding, open_work, record
from keystone.text.clean import one_line


def run_stage(
    project: Project, name: str, by: str | None = None, progress: Progress | None = None
) -> Step:
    work = open_work(project)
    stage = _enter(work, name, runs=True)
    assert stage.run
    executor = Executor(project, progress=progress)
    run = executor.run_command(stage.run, name)
    tree, moved = executor.finish()
    evidence = evidence_of(executor, run)
    with deciding(project, since=work.block) as work:
        notes = (evidence.evidence, f"log: {evidence.log}")
        tree = work.project.fingerprint() if moved else tree
        return _decide(work, name, not judge_command(run), project.actor(by), notes, tree)


def decide_stage(
    project: Project, name: str, passed: bool, note: str = "", by: str | None = None
) -> Step:
    actor = project.actor(by)
    with deciding(project) as work:
        _enter(work, name, runs=False, onward=passed)
        notes = (note,) if note else ()
        return _decide(work, name, passed, actor, notes, work.project.fingerprint())


def _enter(work: Work, name: str, runs: bool, onward: bool = True) -> Stage:
    added = {stage.name: stage for stage in work.workflow.stages.values() if stage.added}
    if name in work.workflow.stages and name not in added:
        fix = f"Run `{command_for(work.workflow, name)}`."
        raise KeystoneError(f"The stage {name} is built in, and has its own command.", fix)
    if name not in added:
        fix = (
            f"Use one of {', '.join(added)}." if added else "Add it in a workflow file of your own."
        )
        raise KeystoneError(f"The workflow {work.workflow.name} adds no stage {name}.", fix)
    if bool(added[name].run) != runs:
        kind = "waits for a person" if runs else "is decided by its command"
        raise RefusedError(
            f"The stage {name} {kind}.", f"Run `{command_for(work.workflow, name)}`."
        )
    work.enter(name, onward=onward)
    return added[name]


def _decide(
    work: Work, name: str, passed: bool, actor: str, notes: tuple[str, ...], tree: str
) -> Step:
    decision, block = f"{name}-{'pass' if passed else 'fail'}", work.block
    owed = tuple(other for other in block.owed if other != name)
    block = replace(block, owed=owed if passed else (*owed, name))
    if passed:
        earlier = filter(work.block.has_passed, work.workflow.added)
        block = replace(block, passed=tuple(dict.fromkeys((*earlier, name))))
    # Once the code is written, the stage's pass is about that code, and a later edit undoes it.
    later = engine.onward(work.workflow, name, work.facts)
    if Builtin.REVIEW in later and Builtin.IMPLEMENT not in later:
        block = replace(block, passed_on=block.passed_on | {name: tree})
    note = one_line(notes[0], 1000) if notes else None
    entry = Entry(name, decision, actor, note or decision, block, event={"note": note}, notes=notes)
    return record(work, entry)

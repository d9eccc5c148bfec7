"""Turning a workflow file's tables into a `Workflow`, or refusing them by key."""

import hashlib
from collections.abc import Callable, Collection

from keystone.machine.guards import CONDITIONS, GUARDS
from keystone.model.workflow import DONE, Builtin, Decision, Route, Stage, Workflow
from keystone.store.toml_table import Table
from keystone.text.patterns import regex

FORMAT_VERSION = 1
BUILT_IN = ("default", "lean")

# The first of each is how the stage ends well.
DECISIONS: dict[str, tuple[str, ...]] = {
    Builtin.PLAN: (Decision.BLOCK_DEFINED,),
    Builtin.TEST_FIRST: (Decision.CONTRACT_READY,),
    Builtin.IMPLEMENT: (Decision.IMPLEMENTED,),
    Builtin.VERIFY: (Decision.PASS, Decision.FAIL_BUG, Decision.FAIL_SPEC, Decision.BLOCKED),
    Builtin.DIAGNOSE: (Decision.ROOT_CAUSE, Decision.SPEC_AT_FAULT, Decision.CAUSE_UNKNOWN),
    Builtin.REVIEW: (Decision.APPROVED, Decision.APPROVED_WITH_RISKS, Decision.REJECTED),
}
_ADDED_NAME = regex(r"[a-z][a-z0-9]*([-_][a-z0-9]+)*")
_RESERVED_NAMES = (DONE, "init", "state", "gate", "waive")


def define(file: Table, built_in: Callable[[str], Workflow]) -> Workflow:
    """`built_in` gives the workflow that the file extends."""
    file.check_version(FORMAT_VERSION)
    file.only(("version", "extends", "remove", "entry", "stages"))
    parent = built_in(name) if (name := _choice(file, "extends", BUILT_IN)) else None
    inherited = parent.stages if parent else {}
    removed = file.texts("remove", inherited)
    stages = {name: stage for name, stage in inherited.items() if name not in removed}
    for name in file.table("stages").values:
        stages[name] = _stage(file.table("stages"), name, stages.get(name))

    # Without an [entry] of its own, a workflow starts where the default does.
    chosen = file.table("entry")
    entry = chosen.values if file.shown == "default" else (parent or built_in("default")).entry
    entry = {mode: chosen.only(entry).text(mode, first) for mode, first in entry.items()}
    digest = hashlib.sha256(repr((entry, stages)).encode()).hexdigest()[:12]
    return Workflow(file.shown, digest, entry, stages)


def _stage(tables: Table, name: str, inherited: Stage | None) -> Stage:
    added = name not in DECISIONS
    table = tables.table(name).only(("brief", "guards", "routes", *("run", "wait") * added))
    run = table.text("run", "") or None
    if added and (not _ADDED_NAME.fullmatch(name) or name in _RESERVED_NAMES):
        fix = f"Use lower-case words and hyphens, other than {', '.join(_RESERVED_NAMES)}."
        raise tables.error(name, "is not a name that a stage may have", fix)
    if added and bool(run) == table.flag("wait", False):
        fix = f'Give it `run = "COMMAND"` or `wait = true`, or use {", ".join(DECISIONS)}.'
        raise tables.error(name, "is an unknown stage: an added one must run or wait", fix)
    usual = inherited or Stage(name, "", (), ("routed_here",) if added else ())
    guards = table.texts("guards", GUARDS) if "guards" in table.values else usual.guards
    routes = _routes(name, table.table("routes"), usual.routes)
    return Stage(name, table.text("brief", usual.brief), routes, guards, run)


def _routes(stage: str, table: Table, inherited: tuple[Route, ...]) -> tuple[Route, ...]:
    decisions = {str(decision): str(decision) for decision in DECISIONS.get(stage, ())} or {
        outcome: f"{stage}-{outcome}" for outcome in ("pass", "fail")
    }
    table.only(decisions)
    routes: list[Route] = []
    for key, decision in decisions.items():
        kept = [route for route in inherited if route.decision == decision]
        own = _choices(decision, table, key) if key in table.values else kept
        if not own or own[-1].when:
            fix = f'Route it, as in `{key} = "implement"`; the last route of a list has no `when`.'
            raise table.error(key, "is a dead end: the decision may lead nowhere", fix)
        routes += own
    return tuple(routes)


def _choices(decision: str, table: Table, key: str) -> list[Route]:
    if isinstance(table.values[key], str):
        return [Route(decision, table.text(key, ""))]
    fix = 'Write a stage, or a list such as [{ to = "a", when = "high_risk" }, { to = "b" }].'
    choices = (each.only(("to", "when")) for each in table.tables(key, fix))
    return [Route(decision, x.text("to", ""), _choice(x, "when", CONDITIONS)) for x in choices]


def _choice(table: Table, key: str, names: Collection[str]) -> str | None:
    return table.texts(key, names)[0] if table.text(key, "") else None

"""Turning a workflow file's tables into a `Workflow`, or refusing them by key."""

import hashlib
import re
from collections.abc import Callable, Collection, Mapping
from typing import Any

from keystone.errors import KeystoneError
from keystone.machine.guards import CONDITIONS, GUARDS
from keystone.model.workflow import DONE, Builtin, Decision, Route, Stage, Workflow

FORMAT_VERSION = 1

Table = Mapping[str, Any]

DECISIONS: dict[str, tuple[str, ...]] = {
    Builtin.PLAN: (Decision.BLOCK_DEFINED,),
    Builtin.TEST_FIRST: (Decision.CONTRACT_READY,),
    Builtin.IMPLEMENT: (Decision.IMPLEMENTED,),
    Builtin.VERIFY: (Decision.PASS, Decision.FAIL_BUG, Decision.FAIL_SPEC, Decision.BLOCKED),
    Builtin.DIAGNOSE: (Decision.ROOT_CAUSE, Decision.SPEC_AT_FAULT, Decision.CAUSE_UNKNOWN),
    Builtin.REVIEW: (Decision.APPROVED, Decision.APPROVED_WITH_RISKS, Decision.REJECTED),
}
_ADDED_NAME = re.compile(r"[a-z][a-z0-9]*([-_][a-z0-9]+)*")
_RESERVED_NAMES = (DONE, "init", "state", "gate", "waive")
_TYPE_NAMES = {str: "text", bool: "true or false", int: "a number", list: "a list", dict: "a table"}


class BadKeyError(KeystoneError):
    """The cause starts with the key. The caller adds the file's name."""

    def __init__(self, key: str, problem: str, fix: str) -> None:
        super().__init__(f"{key}: {problem}.", fix)


def define(name: str, table: Table, built_in: Callable[[str], Workflow]) -> Workflow:
    """`built_in` gives the workflow that the file extends."""
    if _get(table, "", "version", int, FORMAT_VERSION) > FORMAT_VERSION:
        raise BadKeyError("version", "the format is newer than this Keystone", "Upgrade Keystone.")
    _only(table, "", ("version", "extends", "remove", "entry", "stages"))
    parent = built_in(table["extends"]) if _get(table, "", "extends", str, "") else None
    stages = dict(parent.stages) if parent else {}
    for removed in _get(table, "", "remove", list, []):
        del stages[_known(removed, "remove", "stage", stages)]
    tables = _get(table, "", "stages", dict, {})
    for key in tables:
        stages[key] = _stage(key, _get(tables, "stages.", key, dict, {}), stages.get(key))

    # Without an [entry] of its own, a workflow starts where the default does.
    entry = (parent or built_in("default")).entry if name != "default" else table["entry"]
    chosen = _get(table, "", "entry", dict, {})
    _only(chosen, "entry.", entry)
    entry = {mode: _get(chosen, "entry.", mode, str, first) for mode, first in entry.items()}
    digest = hashlib.sha256(repr((entry, stages)).encode()).hexdigest()[:12]
    return Workflow(name, digest, entry, stages)


def _stage(name: str, table: Table, inherited: Stage | None) -> Stage:
    at = f"stages.{name}."
    added = name not in DECISIONS
    _only(table, at, ("brief", "guards", "routes", *(("run", "wait") if added else ())))
    run = _get(table, at, "run", str, "").strip() or None
    if added:
        _check_added(name, run, _get(table, at, "wait", bool, False))
    usual = inherited or Stage(name, "", (), ("routed_here",) if added else ())
    guards = _get(table, at, "guards", list, usual.guards)
    return Stage(
        name,
        _get(table, at, "brief", str, usual.brief).strip(),
        _routes(name, _get(table, at, "routes", dict, {}), usual.routes),
        tuple(_known(guard, f"{at}guards", "guard", GUARDS) for guard in guards),
        run,
    )


def _check_added(name: str, run: str | None, wait: bool) -> None:
    if not _ADDED_NAME.fullmatch(name) or name in _RESERVED_NAMES:
        fix = f"Use lower-case words and hyphens, other than {', '.join(_RESERVED_NAMES)}."
        raise BadKeyError(f"stages.{name}", "not a name that a stage may have", fix)
    if bool(run) == wait:
        fix = f'Give it `run = "COMMAND"` or `wait = true`, or use {", ".join(DECISIONS)}.'
        raise BadKeyError(f"stages.{name}", "unknown stage: an added one must run or wait", fix)


def _routes(stage: str, table: Table, inherited: tuple[Route, ...]) -> tuple[Route, ...]:
    at = f"stages.{stage}.routes."
    decisions = {str(decision): str(decision) for decision in DECISIONS.get(stage, ())} or {
        outcome: f"{stage}-{outcome}" for outcome in ("pass", "fail")
    }
    _only(table, at, decisions)
    routes: list[Route] = []
    for key, decision in decisions.items():
        kept = [route for route in inherited if route.decision == decision]
        own = _choices(decision, table[key], at + key) if key in table else kept
        if not own or own[-1].when:
            fix = f'Route it, as in `{key} = "implement"`; the last route of a list has no `when`.'
            raise BadKeyError(at + key, "dead end: the decision may lead nowhere", fix)
        routes += own
    return tuple(routes)


def _choices(decision: str, value: object, key: str) -> list[Route]:
    choices = [{"to": value}] if isinstance(value, str) else value
    if not isinstance(choices, list) or not all(isinstance(each, dict) for each in choices):
        fix = 'Write a stage, or a list such as [{ to = "a", when = "high_risk" }, { to = "b" }].'
        raise BadKeyError(key, "not a route", fix)
    routes = []
    for choice in choices:
        _only(choice, f"{key}.", ("to", "when"))
        when = _known(choice["when"], key, "condition", CONDITIONS) if "when" in choice else None
        routes.append(Route(decision, _get(choice, f"{key}.", "to", str, ""), when))
    return routes


def _get(table: Table, at: str, key: str, kind: type, default: Any) -> Any:
    if key in table and type(table[key]) is not kind:
        raise BadKeyError(at + key, f"must be {_TYPE_NAMES[kind]}", "Correct the value.")
    return table.get(key, default)


def _only(table: Table, at: str, allowed: Collection[str]) -> None:
    for key in table:
        if key not in allowed:
            raise BadKeyError(at + key, "unknown key", f"Use one of {', '.join(allowed)}.")


def _known(name: object, key: str, noun: str, names: Collection[str]) -> str:
    if not isinstance(name, str) or name not in names:
        raise BadKeyError(key, f"unknown {noun} {name!r}", f"Use one of {', '.join(names)}.")
    return name

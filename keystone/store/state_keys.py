"""The keys of `state.json` that Keystone knows, and what each may hold. Others are kept as is."""

import json
from collections.abc import Callable
from contextlib import suppress

from keystone.store.state import FORMAT_VERSION, MISSING, Values, is_newer, lookup
from keystone.text.patterns import regex

ENTRY_MODES = (
    "from-scratch",
    "aligned-offline",
    "plan-ready",
    "build-ready",
    "release-ready",
    "incident",
)
STAGES = ("init", "writing-plan", "test-first", "implement", "verify", "diagnose", "review", "done")
# Setting one of these by hand moves the workflow, so it is logged.
ROUTING_KEYS = (
    "current_stage",
    "last_decision",
    "blocked_after",
    "next_skill",
    "entry_mode",
    "workflow",
    "verify_result",
    "review_result",
    "diagnose_result",
    "controlled_exception",
    "escalate",
)

_SCALAR = regex(r"true|false|null|-?[0-9]{1,18}(\.[0-9]+)?")


class Key:
    """A plain class, since `msgspec` would triple the start-up time of `state set`."""

    def __init__(self, default: object, wants: str, accepts: Callable[[object], bool]) -> None:
        self.default = default
        self.wants = wants
        self.accepts = accepts


def _text(default: object = None) -> Key:
    return Key(default, "text or null", lambda value: value is None or isinstance(value, str))


def _choice(*allowed: str | None) -> Key:
    names = ", ".join(choice or "null" for choice in allowed)
    return Key(allowed[0], f"one of {names}", lambda value: value in allowed)


def _is_version(value: object) -> bool:
    return isinstance(value, str) and not is_newer(value)


def _is_confidence(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and 0 <= value <= 1


_FLAG = Key(False, "true or false", lambda value: isinstance(value, bool))
_COUNTER = Key(0, "a whole number from 0", lambda value: type(value) is int and value >= 0)

KEYS = {
    "version": Key(FORMAT_VERSION, f'"{FORMAT_VERSION}"', _is_version),
    "current_stage": Key("init", "a stage", lambda value: isinstance(value, str) and bool(value)),
    "previous_stage": _text(),
    "last_skill": _text(),
    "last_decision": _text(),
    "blocked_after": _text(MISSING),
    "next_skill": _text(),
    "current_block": _text(),
    "workflow": _text(MISSING),
    "entry_mode": _choice(*ENTRY_MODES),
    "risk_level": _choice("medium", "low", "high"),
    "exit_code": _choice("ok", "deferred", "error", "escalate", "paused", "advisory"),
    "telemetry_consent": _choice(None, "community", "anonymous", "off"),
    "exit_reason": _text(),
    "verify_result": _choice(None, "pass", "fail_bug", "fail_spec"),
    "review_result": _choice(None, "pass", "pass_with_risks", "blocked"),
    "diagnose_result": _choice(None, "found", "rollback", "unknown"),
    "confidence": Key(0.5, "a number from 0 to 1", _is_confidence),
    "escalate": _FLAG,
    "controlled_exception": _FLAG,
    "verify_failure_count": _COUNTER,
    "diagnose_loops": _COUNTER,
    "writing_plan_revisions": _COUNTER,
    "artifacts": Key({}, "an object", lambda value: isinstance(value, dict)),
    "artifacts.plan_document": _text(MISSING),
    "artifacts.test_contract": _text(MISSING),
    "artifacts.review_report": _text(MISSING),
}


def initial_values() -> Values:
    defaults = {name: key.default for name, key in KEYS.items() if key.default is not MISSING}
    return {**defaults, "artifacts": {}}


def convert(name: str, text: str) -> object:
    """A typed-in value: text, unless the key allows the scalar that it spells."""
    if _SCALAR.fullmatch(text):
        with suppress(ValueError):
            scalar = json.loads(text)
            # `1.10` is a number for a numeric key; elsewhere it would lose its last digit.
            fits = KEYS[name].accepts(scalar) if name in KEYS else json.dumps(scalar) == text
            if fits:
                return scalar
    return text


def problems(values: Values) -> dict[str, str]:
    """A message for each known key that holds what it may not."""
    found = {name: lookup(values, name) for name in KEYS}
    return {
        name: f"{name} must be {KEYS[name].wants}, not {json.dumps(value)[:80]}"
        for name, value in found.items()
        if value is not MISSING and not KEYS[name].accepts(value)
    }

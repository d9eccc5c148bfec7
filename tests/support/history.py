"""Telemetry with known answers, written as the stages write it."""

import hashlib
import json
from datetime import UTC, datetime, timedelta
from pathlib import Path

from keystone.retro.look_back import look_back
from keystone.retro.scope import parse_period
from keystone.store import layout

NOW = datetime(2026, 3, 1, tzinfo=UTC)

STEPS = {
    "plan": ("writing-plan", "block-defined", "test-first"),
    "tests": ("test-first", "test-contract-ready", "implement"),
    "code": ("implement", "implement-complete", "verify"),
    "pass": ("verify", "verify-pass", "review"),
    "bug": ("verify", "verify-fail-bug", "diagnose"),
    "spec": ("verify", "verify-fail-spec", "writing-plan"),
    "blocked": ("verify", "verify-blocked", "verify"),
    "cause": ("diagnose", "root-cause-found", "implement"),
    "replan": ("diagnose", "spec-at-fault", "writing-plan"),
    "approve": ("review", "review-pass", "done"),
    "reject": ("review", "review-blocked", "implement"),
    "waive": ("waive", "test-waived", None),
    "set": ("state", "set-by-hand", None),
    "gate": ("gate", "gate-verified", None),
}


class Log:
    """Each call adds events and moves the clock on."""

    def __init__(self, root, start="2026-02-16T09:00"):
        self.root = Path(root)
        self.id = None
        self.written = 0
        self.at(start)

    def at(self, time):
        self.clock = datetime.fromisoformat(time).replace(tzinfo=UTC)
        return self

    def block(self, title, minutes=10, **fields):
        self.id = f"{self.clock + timedelta(minutes=minutes):%Y%m%d-%H%M%S}-{self._random()[:6]}"
        return self.add("plan", minutes, **{"note": title} | fields)

    def add(self, steps, minutes=10, **fields):
        for step in steps.split():
            skill, decision, next_skill = STEPS[step]
            self.clock += timedelta(minutes=minutes)
            line = {"skill": skill, "ts": f"{self.clock:%Y-%m-%dT%H:%M:%SZ}", "decision": decision}
            line |= {"confidence": 1.0, "block": self.id, "next_skill": next_skill}
            line |= {"version": 1, "id": self._random(), **fields}
            self.raw(json.dumps({key: value for key, value in line.items() if value is not None}))
        return self

    def raw(self, line, end=b"\n"):
        path = self.root / layout.EVENTS / f"{self.clock:%Y-%m}.jsonl"
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("ab") as file:
            file.write((line if isinstance(line, bytes) else line.encode()) + end)
        self.written += 1
        return self

    def retro(self, since=None, until=None):
        return look_back([self.root], parse_period(since, until, NOW))

    def _random(self):
        return hashlib.sha256(f"{self.root.name}{self.written}".encode()).hexdigest()[:16]


def shell_line(result="pass", ts="2026-02-16T09:00:00Z", **fields):
    """What a script's `echo` appends."""
    line = {"skill": "verify", "ts": ts, "decision": f"verify-{result.replace('_', '-')}"}
    line |= {"confidence": 0.9, "test_pass": 3, "test_fail": 0, "verify_result": result}
    return json.dumps(line | fields, separators=(",", ":"))


def known_history(root):
    """One block in the week from 9 February, and four in the week from the 16th."""
    log = Log(root, "2026-02-10T09:00")
    log.block("Old").add("tests code").add("bug", reasons=["test_failed"], failed_tests=["t::a"])
    log.add("cause code").add("pass", coverage=90, test_seconds=2).add("approve")

    log.at("2026-02-16T09:00").block("Clean").add("tests").add("code", 30)
    log.add("blocked", reasons=["environment"]).add("pass", coverage=80, test_seconds=4)
    log.add("gate", tier="light", test_seconds=1).add("approve")

    log.at("2026-02-17T09:00").block("Circles").add("tests code")
    log.add("bug", reasons=["test_failed", "test_lost"], failed_tests=["t::a", "t::b"])
    log.add("cause code").add("bug", reasons=["test_failed"], failed_tests=["t::a"], coverage=5)
    log.add("replan", reclassified=True).add("plan", amendment=True, note="Circles")
    log.add("tests code").add("spec", reasons=["no_coverage"], unproven=["C2: sorts"])
    log.add("plan", amendment=True, note="Circles").add("waive", test="t::c").add("tests code")
    log.add("pass", coverage=84, test_seconds=6, flaky_tests=["t::b"]).add("reject code")
    log.add("pass", coverage=86, test_seconds=8).add("approve")

    log.at("2026-02-18T09:00").block("Docs", exception="prose only", next_skill="implement")
    log.add("code").add("spec", reasons=["plan_changed", "test_changed"]).add("set")
    log.block("Just begun")
    return log.raw(shell_line("fail_bug", "2026-02-18T12:00:00Z")).raw('{"skill": "ver')

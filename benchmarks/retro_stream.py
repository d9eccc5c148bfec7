"""Times `keystone retro --json` against a bare orjson pass over the same files.

Usage: python -m benchmarks.retro_stream [EVENTS [PAIRS]]
"""

import json
import random
import shutil
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count, islice
from pathlib import Path

from benchmarks.timing import measure, medians, paired, ratio

Line = dict[str, object]
Lines = Callable[[random.Random], Iterator[Line]]

BARE = """
import sys, orjson
for path in sys.argv[1:]:
    with open(path, "rb") as file:
        for line in file:
            orjson.loads(line)
"""
MARCH = 1772323200
MONTH_SECONDS = 30 * 86400


def shell_lines(dice: random.Random) -> Iterator[Line]:
    while True:
        result = dice.choice(["pass", "pass", "fail_bug", "fail_spec"])
        yield {
            "skill": "verify",
            "decision": f"verify-{result.replace('_', '-')}",
            "confidence": 0.9,
            "test_pass": dice.randrange(500),
            "test_fail": dice.randrange(3),
            "verify_result": result,
        }


def keystone_lines(dice: random.Random) -> Iterator[Line]:
    """Blocks of about seven events, each event with an id."""
    for number in count():
        common = {"confidence": 1.0, "block": f"20260301-{number:013}", "actor": "agent"}
        for skill, decision, next_skill, fields in block(dice):
            stage = {"skill": skill, "decision": decision, **common, "next_skill": next_skill}
            yield stage | fields | {"version": 1, "id": dice.randbytes(8).hex()}


def block(dice: random.Random) -> Iterator[tuple[str, str, str, Line]]:
    def run(result: str) -> Line:
        return {
            "verify_result": result,
            "test_pass": dice.randrange(500),
            "test_fail": int(result != "pass"),
            "test_skip": 0,
            "coverage": round(dice.uniform(70, 95), 1),
            "test_seconds": round(dice.uniform(1, 60), 2),
            "run": f"20260301-090000-{dice.randbytes(3).hex()}",
            "tree": dice.randbytes(20).hex(),
        }

    yield "writing-plan", "block-defined", "test-first", {"note": "A piece of work"}
    yield "test-first", "test-contract-ready", "implement", {}
    yield "implement", "implement-complete", "verify", {}
    while dice.random() < 0.4:
        test = f"tests/test_module.py::test_case_{dice.randrange(5000)}"
        failure: Line = {"reasons": ["test_failed"], "failed_tests": [test]}
        yield "verify", "verify-fail-bug", "diagnose", run("fail_bug") | failure
        yield "diagnose", "root-cause-found", "implement", {"note": "Off by one"}
        yield "implement", "implement-complete", "verify", {}
    yield "verify", "verify-pass", "review", run("pass")
    yield "review", "review-pass", "done", {}


def all_distinct(dice: random.Random) -> Iterator[Line]:
    for number, line in enumerate(shell_lines(dice)):
        yield line | {"id": f"{number:016x}", "block": str(number), "failed_tests": [f"t{number}"]}


# The lines, and how many clones hold a copy of them.
CASES: dict[str, tuple[Lines, int]] = {
    "A script's lines": (shell_lines, 1),
    "Keystone's lines: ids, and a block to 7 events": (keystone_lines, 1),
    "The same, half of them copies in a second clone": (keystone_lines, 2),
    "A bad case: a new block and a new test in every line": (all_distinct, 1),
}


def write(root: Path, lines: Iterator[Line], events: int) -> Path:
    """All in one month, which is the worst case for memory."""
    path = root / ".keystone/telemetry/events/2026-03.jsonl"
    path.parent.mkdir(parents=True)
    with path.open("w") as file:
        for number, line in enumerate(islice(lines, events)):
            moment = time.gmtime(MARCH + number * MONTH_SECONDS // events)
            start = {"skill": line["skill"], "ts": time.strftime("%Y-%m-%dT%H:%M:%SZ", moment)}
            file.write(json.dumps(start | line, separators=(",", ":")) + "\n")
    return path


def compare(lines: Lines, clones: int, events: int, pairs: int) -> str:
    with tempfile.TemporaryDirectory() as folder:
        roots = [Path(folder, f"clone{number}") for number in range(clones)]
        log = write(roots[0], lines(random.Random(1)), events // clones).relative_to(roots[0])
        for root in roots[1:]:
            shutil.copytree(roots[0], root)
        retro = partial(measure, [sys.executable, "-m", "keystone", "retro", "--json", *roots])
        bare = partial(measure, [sys.executable, "-c", BARE, *(root / log for root in roots)])
        samples = paired(retro, bare, pairs)
    assert all(json.loads(ours.output)["events"] == events // clones for ours, _ in samples)
    seconds = [f"{median:.2f} s" for median in medians(samples, "processor_seconds")]
    peak = max(ours.peak_megabytes for ours, _ in samples)
    return " | ".join([*seconds, ratio(samples, "processor_seconds"), f"{peak:.0f} MB"])


def main(events: int = 1_000_000, pairs: int = 5) -> None:
    print(f"| {events:,} lines | retro | orjson | Ratio (range) | Peak memory |")
    print("|---|---|---|---|---|")
    for name, (lines, clones) in CASES.items():
        print(f"| {name} | {compare(lines, clones, events, pairs)} |", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))

"""Times `keystone retro --json` against a bare orjson pass over the same files.

Usage: python benchmarks/retro_stream.py [EVENTS [PAIRS]]

Both sides are whole processes, start-up included, and run in turn so that they meet the same load.
The times are processor seconds, and the ratio is the median of the pairs' ratios.
"""

import json
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from itertools import count, islice
from pathlib import Path
from typing import NamedTuple

Line = dict[str, object]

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


def one_second(dice: random.Random) -> Iterator[Line]:
    return (line | {"ts": "2026-03-01T00:00:00Z"} for line in keystone_lines(dice))


def all_distinct(dice: random.Random) -> Iterator[Line]:
    for number, line in enumerate(shell_lines(dice)):
        yield line | {"id": f"{number:016x}", "block": str(number), "failed_tests": [f"t{number}"]}


def no_zone(dice: random.Random) -> Iterator[Line]:
    return (line | {"ts": "2026-03-01T00:00:00"} for line in shell_lines(dice))


class Case(NamedTuple):
    lines: Callable[[random.Random], Iterator[Line]]
    clones: int = 1
    flags: tuple[str, ...] = ()


CASES = {
    "Keystone's lines: ids, and a block to 7 events": Case(keystone_lines),
    "The same, half of them copies in a second clone": Case(keystone_lines, clones=2),
    "A script's lines": Case(shell_lines),
    "A script's lines, half of them copies": Case(shell_lines, clones=2),
    "Keystone's lines, with `--html`": Case(keystone_lines, flags=("--html", os.devnull)),
    "Keystone's lines, all in one second": Case(one_second),
    "A new block and a new test in every line": Case(all_distinct),
    "No zone in `ts`, so every line needs mending": Case(no_zone),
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


def measure(argv: list[str]) -> tuple[float, float, bytes]:
    """Processor seconds, peak megabytes and the output."""
    with subprocess.Popen(argv, stdout=subprocess.PIPE) as process:
        assert process.stdout
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, argv
    peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return usage.ru_utime + usage.ru_stime, peak_bytes / 1e6, output


def compare(case: Case, events: int, pairs: int) -> str:
    lines, clones, flags = case
    with tempfile.TemporaryDirectory() as folder:
        roots = [Path(folder, f"clone{number}") for number in range(clones)]
        first = write(roots[0], lines(random.Random(1)), events // clones)
        for root in roots[1:]:
            shutil.copytree(roots[0], root)
        files = [str(root / first.relative_to(roots[0])) for root in roots]
        bare, retro = [], []
        for _ in range(pairs):
            bare.append(measure([sys.executable, "-c", BARE, *files]))
            command = [sys.executable, "-m", "keystone", "retro", "--json", *flags]
            retro.append(measure([*command, *map(str, roots)]))
            assert json.loads(retro[-1][2])["events"] == events // clones
    ratios = [ours[0] / theirs[0] for ours, theirs in zip(retro, bare, strict=True)]
    seconds = [f"{statistics.median(run[0] for run in runs):.2f} s" for runs in (bare, retro)]
    ratio = f"{statistics.median(ratios):.1f} ({min(ratios):.1f} to {max(ratios):.1f})"
    return " | ".join([*seconds, ratio, f"{max(run[1] for run in retro):.0f} MB"])


def main(events: int = 1_000_000, pairs: int = 5) -> None:
    print(f"| {events:,} lines | orjson | retro | Ratio (range) | Peak memory |")
    print("|---|---|---|---|---|")
    for name, case in CASES.items():
        print(f"| {name} | {compare(case, events, pairs)} |", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))

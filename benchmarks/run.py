"""The figures of docs/performance.md, as paired ratios from one run.

python -m benchmarks.run [start] [tree] [verify] [requirements] [scale] [--real CHECKOUT...]
"""

import argparse
import itertools
import json
import random
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from benchmarks import retro_stream
from benchmarks.projects import Bench
from benchmarks.timing import Sample, measure, medians, paired, ratio

PYTEST = ("python", "-m", "pytest")
# Keystone's own share: the suite runs in child processes, which these figures leave out.
OWN_USAGE = """
import json, resource, sys
from keystone.cli.entry import main
status = main()
own = resource.getrusage(resource.RUSAGE_SELF)
peak = next(line for line in open("/proc/self/status") if line.startswith("VmHWM"))
print(json.dumps([own.ru_utime + own.ru_stime, int(peak.split()[1]) / 1000]))
sys.exit(status)
"""


def row(name: str, samples: list[tuple[Sample, Sample]], of: str = "seconds") -> str:
    form = "{:.0f} MB" if of == "peak_megabytes" else "{:.3f} s"
    ours, theirs = (form.format(value) for value in medians(samples, of))
    return f"| {name} | {ours} | {theirs} | {ratio(samples, of)} |"


def stop_event(project: Path) -> bytes:
    return json.dumps({"cwd": str(project), "session_id": "bench"}).encode()


def start(bench: Bench) -> Iterator[str]:
    project, numbers = bench.project(tests=50), itertools.count()
    keystone = partial(bench.keystone, project)
    keystone("verify")
    edit = {"cwd": str(project), "tool_name": "Edit", "tool_input": {"file_path": "app/a.py"}}
    commands: dict[str, Callable[[], Sample]] = {
        "`status`, with a fresh pass": lambda: keystone("status"),
        "`state get`": lambda: keystone("state", "get", "current_stage"),
        "`state set`": lambda: keystone("state", "set", "note", str(next(numbers))),
        "`state set` of a routing key, which is logged": lambda: keystone(
            "state", "set", "next_skill", ("verify", "review")[next(numbers) % 2]
        ),
        "the stop hook, with nothing to do": lambda: keystone(
            "hook", "claude", "stop", stdin=stop_event(bench.folder)
        ),
        "the hook before an ordinary edit": lambda: keystone(
            "hook", "claude", "pre-tool", stdin=json.dumps(edit).encode()
        ),
    }
    bare = partial(bench.run, project, bench.python, "-c", "pass")
    for name, command in commands.items():
        yield row(f"{name}, against `python -c pass`", paired(command, bare, 40))


def tree(bench: Bench) -> Iterator[str]:
    project = bench.project(tests=50, files=100_000)
    bench.keystone(project, "verify")
    status = partial(bench.run, project, "git", "status", "--porcelain")
    check = partial(bench.keystone, project, "check")
    stop = partial(bench.keystone, project, "hook", "claude", "stop", stdin=stop_event(project))
    for name, command in (("`check`", check), ("the stop hook", stop)):
        yield row(f"{name} on 100,000 files, against `git status`", paired(command, status, 15))


def verify(bench: Bench) -> Iterator[str]:
    small = bench.project(tests=4)
    ours = partial(bench.keystone, small, "verify", "--no-coverage")
    samples = paired(ours, partial(bench.run, small, *PYTEST), 15)
    yield row("`verify --no-coverage` on four tests, against pytest", samples)
    shapes = {
        "one test with 5,000 parameters": bench.project(1, 1, parameters=5000),
        "5,000 tests": bench.project(5000),
    }
    for name, project in shapes.items():
        ours = partial(bench.keystone, project, "verify")
        samples = paired(ours, partial(bench.run, project, *PYTEST, "--cov"), 5)
        yield row(f"`verify` on {name}, against `pytest --cov`", samples)


def requirements(bench: Bench) -> Iterator[str]:
    def listing(count: int) -> Callable[[], Sample]:
        project = bench.project(count, count)
        bench.keystone(project, "verify")
        bench.keystone(project, "review", "approve")
        return partial(bench.keystone, project, "requirements")

    yield row("`requirements`: 5,000 against 50", paired(listing(5000), listing(50), 9))


def real(bench: Bench, checkout: Path) -> str:
    """`checkout` has a `.venv` with pytest-cov. Keystone runs with no state, and writes nothing."""
    plan = bench.folder / "plan.md"
    plan.write_text("## Done criteria\n- C1: It runs (keep)\n  - run: `true`\n")
    env = {name: value for name, value in bench.env.items() if name != "VIRTUAL_ENV"}
    words = ("verify", "--no-state", "--plan", plan, "--test-cmd", " ".join(PYTEST))
    ours = partial(measure, (bench.python.with_name("keystone"), *words), checkout, env)
    theirs = partial(measure, (checkout / ".venv/bin/python", *PYTEST[1:], "--cov"), checkout, env)
    return row(f"`verify` on {checkout.name}, against `pytest --cov`", paired(ours, theirs, 5))


def scale(bench: Bench) -> Iterator[str]:
    def own(project: Path, *words: str) -> Sample:
        sample = bench.run(project, bench.python, "-c", OWN_USAGE, *words)
        seconds, megabytes = json.loads(sample.output.splitlines()[-1])
        return replace(sample, processor_seconds=seconds, peak_megabytes=megabytes)

    def history(events: int) -> Path:
        root = bench.folder / f"history-{events}"
        retro_stream.write(root, retro_stream.keystone_lines(random.Random(1)), events)
        return root

    sizes = {
        "5,000 tests against 500": ("verify", bench.project(5000), bench.project(500)),
        "2,000 criteria against 200": (
            "verify",
            bench.project(2000, 2000),
            bench.project(2000, 200),
        ),
        "1,000,000 events against 100,000": ("retro", history(1_000_000), history(100_000)),
    }
    for name, (command, large, small) in sizes.items():
        samples = paired(partial(own, large, command), partial(own, small, command), 3)
        yield row(f"`{command}`'s own processor time: {name}", samples, "processor_seconds")
        yield row(f"`{command}`'s own peak memory: {name}", samples, "peak_megabytes")


GROUPS = {group.__name__: group for group in (start, tree, verify, requirements, scale)}


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure Keystone in a clean environment.")
    parser.add_argument("groups", nargs="*", help=f"of {', '.join(GROUPS)}; all by default")
    parser.add_argument("--python", default=sys.executable, help="the Python to measure on")
    parser.add_argument("--real", type=Path, nargs="+", default=[], help="installed projects")
    options = parser.parse_args()
    if unknown := set(options.groups) - set(GROUPS):
        parser.error(f"no such group: {', '.join(unknown)}")
    with tempfile.TemporaryDirectory(prefix="keystone-bench-") as folder:
        bench = Bench(Path(folder))
        bench.install(options.python)
        print("| Measure | Keystone | Against | Ratio (range) |\n|---|---|---|---|")
        for name in options.groups or GROUPS:
            for line in GROUPS[name](bench):
                print(line, flush=True)
        for checkout in options.real:
            print(real(bench, checkout.resolve()), flush=True)


if __name__ == "__main__":
    main()

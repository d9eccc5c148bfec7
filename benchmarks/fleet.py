"""Times a fleet whose agent only sleeps: its slots, the cost of a durable step, and `status`.

Usage: python -m benchmarks.fleet [slots] [step] [status] [idle] [--sleep SECONDS]
"""

import argparse
import itertools
import json
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import psycopg

from benchmarks.timing import Sample, measure, medians, paired, ratio
from keystone.fleet import jobs
from keystone.fleet.context import open_fleet
from keystone.model.fleet import Job, JobStatus
from tests.support.fleet import Machine
from tests.support.postgres import Server, running_server
from tests.support.repo import KEYSTONE

JOBS = 40
STEPS = 12
ROUNDS = 5
IDLE_SECONDS = 30
CONFIG = 'workflow = "lean"\n[commands]\ntest = ""\n'
PLAN = "## Done criteria\n- C1: Job {} is done\n  - run: `test -e done`\n"


class Bench:
    def __init__(self, scratch: Path, server: Server, sleep: float) -> None:
        self.scratch, self.server, self.sleep = scratch, server, sleep
        self._numbers = itertools.count()

    def project(self, plans: int, *, shared: bool = False) -> Machine:
        """With Postgres, the remote is a bare repository on the same disk."""
        files = {f"plans/{number}.md": PLAN.format(number) for number in range(plans)}
        path = self.scratch / f"project{next(self._numbers)}"
        url = self.server.new_database() if shared else None
        machine = Machine(path, files | {".keystone/config.toml": CONFIG}, url=url)
        if shared:
            machine.git("clone", "-q", "--bare", ".", f"{path}.git")
            machine.git("remote", "add", "origin", f"{path}.git")
        return machine

    def slots(self) -> None:
        seconds = {}
        for slots in (8, 1):
            machine = self.project(JOBS)
            machine.fleet("add", *(f"plans/{number}.md" for number in range(JOBS)))
            agent = ("--agent", f"sleep {self.sleep:g}; touch done")
            done = timed(machine, "work", *agent, "--slots", str(slots), "--until-idle", "--json")
            assert [job["status"] for job in json.loads(done.output)["jobs"]] == ["passed"] * JOBS
            seconds[slots] = done.seconds
            each = done.processor_seconds / JOBS
            report(f"--slots {slots}: {done.seconds:.0f} s, {each:.2f} processor seconds a job")
        report(f"8 slots against 1, {JOBS} jobs of {self.sleep:g} s: {seconds[1] / seconds[8]:.2f}")

    def step(self) -> None:
        """The time from one call of the agent to the next. It edits a file, and never passes."""
        found: dict[str, list[float]] = {"run": [], "SQLite": [], "Postgres": []}
        for _, way in itertools.product(range(ROUNDS), found):
            machine = self.project(1, shared=way == "Postgres")
            calls = Path(f"{machine.path}.calls")
            agent = f"date +%s.%N | tee -a {calls} > stamp"
            options = ("--agent", agent, "--max-steps", str(STEPS))
            if way == "run":
                machine.keystone("init")
                machine.keystone("plan", "approve", "--plan", "plans/0.md")
                machine.keystone("run", *options, expect=10)
            else:
                machine.fleet("add", "plans/0.md")
                machine.fleet("work", *options, "--until-idle")
            times = [float(line) for line in calls.read_text().split()]
            found[way].append((times[-1] - times[0]) / (len(times) - 1) * 1000)
        report(f"a step of run: {statistics.median(found['run']):.0f} ms")
        for way in ("SQLite", "Postgres"):
            more = sorted(a - b for a, b in zip(found[way], found["run"], strict=True))
            report(
                f"on {way}: {statistics.median(more):+.0f} ms ({more[0]:+.0f} to {more[-1]:+.0f})"
            )

    def status(self) -> None:
        for way, flags in itertools.product(("SQLite", "Postgres"), ((), ("--json",))):
            many, few = (self._status_of(count, way, flags) for count in (10_000, 100))
            samples = paired(many, few, 7)
            slow, quick = medians(samples)
            name = " ".join(("status", *flags, "on", way))
            report(f"{name}: {slow:.2f} s for 10,000, {quick:.2f} s for 100: {ratio(samples)}")

    def idle(self) -> None:
        """What one worker asks of Postgres while it has nothing to do."""
        machine = self.project(1, shared=True)
        argv = [KEYSTONE, "fleet", "work", "--agent", "true"]
        query = """SELECT xact_commit + xact_rollback, numbackends - 1
            FROM pg_stat_database WHERE datname = current_database()"""
        env, pipe = os.environ | machine.env, subprocess.PIPE
        with subprocess.Popen(argv, cwd=machine.path, env=env, stdout=pipe) as worker:
            assert worker.stdout and worker.stdout.readline()
            time.sleep(5)
            with psycopg.connect(machine.env["KEYSTONE_FLEET_DB"], autocommit=True) as db:
                [(before, _)] = db.execute(query)
                time.sleep(IDLE_SECONDS)
                [(after, connections)] = db.execute(query)
            worker.terminate()
        rate = (after - before) / IDLE_SECONDS
        report(f"an idle worker: {rate:.0f} transactions a second on {connections} connections")

    def _status_of(self, count: int, way: str, flags: tuple[str, ...]) -> Callable[[], Sample]:
        machine = self.project(0, shared=way == "Postgres")
        os.environ.update(machine.env)
        fleet = open_fleet(machine.path)
        fleet.create()
        facts = {"status": JobStatus.PASSED, "stage": "review", "score": 100, "commit": "0" * 40}
        with fleet.database.transaction() as db:
            for number in range(count):
                plan = f"plans/{number}.md"
                jobs.insert(db, Job(f"job-{number}", plan, ".", "lean", time.time(), **facts))
        fleet.database.engine.dispose()
        return lambda: timed(machine, "status", *flags)


def timed(machine: Machine, *args: str) -> Sample:
    return measure([KEYSTONE, "fleet", *args], machine.path, os.environ | machine.env)


def report(line: str) -> None:
    print(f"{line}  [load {os.getloadavg()[0]:.1f}]", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["step", "status", "idle", "slots"])
    parser.add_argument("--sleep", type=float, default=10, help="the agent's seconds for each job")
    asked = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, running_server() as server:
        bench = Bench(Path(scratch), server, asked.sleep)
        for part in asked.parts:
            getattr(bench, part)()


if __name__ == "__main__":
    main()

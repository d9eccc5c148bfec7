"""A scripted agent: a real subprocess that does what a test lists for each stage."""

import csv
import shlex
import subprocess
import time
from pathlib import Path

from tests.support import shop
from tests.support.repo import KEYSTONE

_SCRIPT = """
here=$(dirname "$0")
echo "$KEYSTONE_STAGE" >> "$here/stages"
turn=$(grep -c -x "$KEYSTONE_STAGE" "$here/stages")
cat > "$here/$KEYSTONE_STAGE-$turn.brief"
while [ "$turn" -gt 0 ] && [ ! -f "$here/$KEYSTONE_STAGE-$turn.sh" ]; do turn=$((turn - 1)); done
if [ "$turn" -gt 0 ]; then . "$here/$KEYSTONE_STAGE-$turn.sh"; fi
"""


def write(path, text, append=False):
    return f"printf %s {shlex.quote(text)} {'>>' if append else '>'} {path}\n"


ADD_TEST = write(shop.TESTS, f"\n\n{shop.NEW_TEST}", append=True)
SOLVE = write("shop.py", shop.RIGHT)
# Its child has a process group of its own, as the tools of a real agent do.
HANG = """bash -c 'set -m; sleep 600 & echo $! > "$0/draft"; mv "$0/draft" "$0/pid"; wait' "$here"
"""


class Agent:
    """Each stage has a list of shell scripts, one for each turn. The last is repeated."""

    def __init__(self, repo, **stages):
        self.repo = repo
        self.folder = repo.path.with_name(f"{repo.path.name}-agent")
        self.folder.mkdir()
        (self.folder / "agent.sh").write_text(_SCRIPT)
        for stage, scripts in stages.items():
            for turn, script in enumerate(scripts, 1):
                (self.folder / f"{stage.replace('_', '-')}-{turn}.sh").write_text(script)
        self.command = f"sh {self.folder}/agent.sh"

    def run(self, *args, **options):
        return self.repo.json("run", "--agent", self.command, *args, **options)

    def start(self):
        argv = [KEYSTONE, "run", "--agent", self.command]
        return subprocess.Popen(argv, cwd=self.repo.path, stdout=subprocess.DEVNULL)

    def stages(self):
        return (self.folder / "stages").read_text().split()

    def brief(self, stage, turn):
        return (self.folder / f"{stage}-{turn}.brief").read_text()

    def hanging_child(self):
        """The id of the process that `HANG` starts, once there is one."""
        wait_until((self.folder / "pid").exists)
        return int((self.folder / "pid").read_text())


def rows(repo, report):
    with Path(repo.path, report["results"]).open(newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def statuses(repo, report):
    return [row["status"] for row in rows(repo, report)]


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True).stdout
    return state.strip()[:1] not in (b"", b"Z")


def wait_until(condition):
    deadline = time.monotonic() + 300
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)

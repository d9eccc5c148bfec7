"""A project with a backlog, and a scripted agent that can be held at any point of a job."""

import os
import signal
import subprocess
from contextlib import contextmanager
from pathlib import Path

from tests.support.agent import wait_until
from tests.support.repo import KEYSTONE, Repo

# `pause POINT` notes its caller, and waits for as long as the test holds that point.
PAUSE = """#!/bin/sh
notes=$(dirname "$0")
echo "$1 $$" >> "$notes/reached"
while [ -e "$notes/hold-$1" ]; do sleep 0.05; done
"""
AGENT = r"""#!/bin/sh
notes=$(dirname "$0")
brief=$(cat)
name=$(echo "$brief" | sed -n 's/.*C1.*`job_\([a-z]*\).value`.*/\1/p' | head -n 1)
echo "$brief" > "$notes/$name.brief"
env > "$notes/env"
"$notes/pause" "$KEYSTONE_STAGE"
case $KEYSTONE_STAGE in
  test-first) cat > "test_$name.py" <<END
import unittest


class Case(unittest.TestCase):
    def test_c1_$name(self):
        from job_$name import value
        self.assertEqual(value("a"), "a!")
END
  ;;
  implement)
    if [ -e "$notes/$name.sh" ]; then . "$notes/$name.sh"
    else printf 'def value(text):\n    return text + "!"\n' > "job_$name.py"; fi ;;
esac
"""
OLD_TEST = """import unittest

import helper


class Case(unittest.TestCase):
    def test_marks(self):
        self.assertEqual(helper.MARK, "!")
"""
CONFIG = '[commands]\ntest = "python -m unittest"\n'
FILES = {
    "helper.py": 'MARK = "!"\n\n\ndef shout(text):\n    return text + MARK\n',
    "test_helper.py": OLD_TEST,
    ".keystone/config.toml": CONFIG,
}


def plans(*names):
    text = "# Plan: {0}\n\n## Done criteria\n- C1: `job_{0}.value` exclaims\n"
    return {f"plans/{name}.md": text.format(name) for name in names}


class Notes:
    def __init__(self, folder):
        self.folder = Path(folder)
        self.folder.mkdir()
        (self.folder / "reached").touch()
        for name, script in {"pause": PAUSE, "agent": AGENT}.items():
            (self.folder / name).write_text(script)
            (self.folder / name).chmod(0o755)
        self.agent = str(self.folder / "agent")

    def implements(self, name, script):
        (self.folder / f"{name}.sh").write_text(script)

    def read(self, name):
        return (self.folder / name).read_text()

    def hold(self, point):
        (self.folder / f"hold-{point}").touch()

    def release(self, point):
        (self.folder / f"hold-{point}").unlink()

    def reached(self, point):
        """The ids of the processes that did."""
        lines = map(str.split, self.read("reached").splitlines())
        return [int(pid) for name, pid in lines if name == point]

    def wait_for(self, point, count=1):
        wait_until(lambda: len(self.reached(point)) >= count)
        return self.reached(point)[count - 1]


class Machine(Repo):
    """A checkout from which the fleet is used."""

    def __init__(self, path, files=None, git=True, url=None):
        super().__init__(path, files, git)
        self.env = {"XDG_CACHE_HOME": f"{path}-cache"} | ({"KEYSTONE_FLEET_DB": url} if url else {})

    def fleet(self, *args, expect=0):
        return self.keystone("fleet", *args, expect=expect, env=self.env)

    def jobs(self, *args, expect=0):
        """What a command says of the jobs, by their plans' names."""
        found = self.json("fleet", *(args or ["status"]), expect=expect, env=self.env)["jobs"]
        return {Path(job["plan"]).stem: job for job in found}

    def statuses(self, *args, expect=0):
        return {name: job["status"] for name, job in self.jobs(*args, expect=expect).items()}

    def add(self, *names):
        return self.jobs("add", *plans(*names))

    def work(self, notes, *args):
        return self.statuses("work", "--agent", notes.agent, "--until-idle", *args)

    def worktrees(self):
        return self.git("worktree", "list").splitlines()[1:]

    @contextmanager
    def worker(self, notes, *args):
        """Its output is in the notes."""
        argv = [KEYSTONE, "fleet", "work", "--agent", notes.agent, *args]
        with (notes.folder / "output").open("a") as output:
            process = subprocess.Popen(
                argv,
                cwd=self.path,
                env=os.environ | self.env,
                stdout=output,
                stderr=output,
                # A shell's background job ignores Ctrl-C, and so would its children.
                preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
            )
        try:
            yield process
        finally:
            process.kill()
            process.wait()

"""A scratch git repository, and the installed command run inside it."""

import json
import subprocess
import sys
from pathlib import Path

KEYSTONE = str(Path(sys.executable).with_name("keystone"))


class Repo:
    def __init__(self, path, files=None, git=True):
        self.path = Path(path)
        self.path.mkdir(parents=True, exist_ok=True)
        self.write(files or {})
        if git:
            self.git("init", "-q", "-b", "main")
            self.commit()

    def write(self, files):
        for name, content in files.items():
            target = self.path / name
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(content if isinstance(content, bytes) else content.encode())

    def read(self, name):
        return (self.path / name).read_text()

    def edit(self, name, old, new):
        text = self.read(name)
        assert old in text, f"{old!r} is not in {name}"
        self.write({name: text.replace(old, new)})

    def git(self, *args):
        return self.run("git", *args, expect=0).stdout.strip()

    def commit(self, message="step"):
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", message)
        return self.git("rev-parse", "HEAD")

    def run(self, *argv, expect=None, stdin="", env=None):
        settings = [f"{name}={value}" for name, value in (env or {}).items()]
        done = subprocess.run(
            ["env", *settings, *argv],
            cwd=self.path,
            input=stdin,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=600,
        )
        said = f"{argv} exited {done.returncode}:\n{done.stdout}\n{done.stderr}"
        assert expect in (None, done.returncode), said
        return done

    def keystone(self, *args, expect=0, **options):
        done = self.run(KEYSTONE, *args, expect=expect, **options)
        assert "Traceback (most recent" not in done.stderr, done.stderr
        return done

    def json(self, *args, **options):
        return json.loads(self.keystone(*args, "--json", **options).stdout)

    def state(self):
        return json.loads(self.read(".keystone/state.json"))

    def events(self):
        files = sorted(self.path.glob(".keystone/telemetry/events/*.jsonl"))
        return [json.loads(line) for file in files for line in file.read_bytes().splitlines()]

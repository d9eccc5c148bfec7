"""Takes the pantry project through two blocks of work, in a folder of its own.

    python examples/demo.py FOLDER [--keep-example FOLDER]

Each command's exit code is checked, so the demo fails if Keystone answers differently.
"""

import argparse
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).parent
MARKER = ".git/keystone-demo"


class Demo:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        inherited = {k: v for k, v in os.environ.items() if not k.startswith(("GIT", "PROJECT_"))}
        self.env = inherited | {
            "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
            "VIRTUAL_ENV": sys.prefix,
            "KEYSTONE_PROJECT_ROOT": str(folder),
            "KEYSTONE_ACTOR": "demo",
        }

    def start(self) -> None:
        if self.folder.exists():
            if not (self.folder / MARKER).exists():
                sys.exit(f"{self.folder} exists, and is not from an earlier demo. Name another.")
            shutil.rmtree(self.folder)
        shutil.copytree(HERE / "pantry", self.folder, ignore=shutil.ignore_patterns("__pycache__"))
        self.git("init", "-q")
        self.commit("Scale recipes")
        (self.folder / MARKER).touch()

    def commit(self, message: str) -> None:
        who = ("-c", "user.name=demo", "-c", "user.email=demo@example.com")
        self.git("add", "-A")
        self.git(*who, "-c", "commit.gpgSign=false", "commit", "-qnm", message)

    def git(self, *words: str) -> None:
        subprocess.run(["git", *words], cwd=self.folder, env=self.env, check=True)

    def edit(self, step: str, story: str) -> None:
        self.say(story)
        # Without their old times, so that git and Python both see the files as changed.
        steps = HERE / "pantry-steps" / step
        shutil.copytree(steps, self.folder, dirs_exist_ok=True, copy_function=shutil.copyfile)

    def say(self, story: str) -> None:
        print(f"\n# {story}", flush=True)

    def run(self, command: str, expect: int = 0) -> None:
        print(f"\n$ {command}", flush=True)
        status = subprocess.run(shlex.split(command), cwd=self.folder, env=self.env).returncode
        if status != expect:
            sys.exit(f"The demo expected exit {expect}, and got {status}.")


def play(demo: Demo) -> None:
    demo.start()
    demo.edit("1-plan", "The plan says what done means. Approving it seals it.")
    demo.run("keystone init")
    demo.run("keystone plan approve")

    demo.edit("2-tests", "The test comes first, and has to fail.")
    demo.run("keystone test-first")

    demo.edit("3-first-try", 'The new test is green: "done, all tests pass". Keystone checks.')
    demo.run("keystone implement done")
    demo.run("keystone verify", expect=10)
    demo.run("keystone diagnose")
    demo.run("keystone diagnose bug --cause 'a whole amount gets a zero after it'")

    demo.edit("4-fixed", "Now the suite is green, but nothing shows that C3 holds.")
    demo.run("keystone implement done")
    demo.run("keystone verify", expect=11)
    demo.run("keystone plan link")
    demo.run("keystone plan link C3 test_keeps_a_small_fraction")
    demo.run("keystone verify")

    demo.say("A fresh pass opens the review.")
    demo.run("keystone review")
    demo.run("keystone review approve")


def catch_an_empty_test(demo: Demo) -> None:
    demo.commit("Show mixed numbers")
    demo.edit("5-next-plan", "The next piece of work.")
    demo.run("keystone plan approve")
    demo.edit("6-empty-test", "This test fails first, as it should, but it never calls the code.")
    demo.run("keystone test-first")

    demo.edit("7-rounds-down", "The code is wrong, and the suite is green. Strength catches it.")
    demo.run("keystone implement done")
    demo.run("keystone verify --strength", expect=11)

    demo.edit("8-real-test", "A test that checks a result fails, and so shows the bug.")
    demo.run("keystone test-first")
    demo.edit("9-rounds-right", "With the bug fixed, the test notices each mutant.")
    demo.run("keystone implement done")
    demo.run("keystone verify --strength")
    demo.run("keystone review approve")


def keep_example(project: Path, target: Path) -> None:
    """Copies the run's records. Logs and the ignore file are left out: they are per machine."""
    shutil.rmtree(target, ignore_errors=True)
    left_out = shutil.ignore_patterns("logs", "lock", ".gitignore")
    shutil.copytree(project / ".keystone", target, ignore=left_out)


def main() -> None:
    parser = argparse.ArgumentParser(description="Take a small project through Keystone.")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--keep-example", type=Path, metavar="FOLDER")
    options = parser.parse_args()
    demo = Demo(options.folder.absolute())
    play(demo)
    if options.keep_example:
        keep_example(options.folder, options.keep_example)
    catch_an_empty_test(demo)
    demo.run("keystone retro")


if __name__ == "__main__":
    main()

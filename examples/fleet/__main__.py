"""Takes three plans for the pantry project to landed code, with a script for an agent.

    python -m examples.fleet FOLDER

Two of the jobs pass apart and fail together, so one is sent back.
"""

import shlex
import shutil
import sys
from pathlib import Path

from examples.demo import Demo

HERE = Path(__file__).parent


def play(demo: Demo) -> None:
    demo.start()
    demo.env.pop("KEYSTONE_FLEET_DB", None)
    shutil.copytree(HERE / "plans", demo.folder / "plans")
    agent = shlex.quote(shlex.join(["python", str(HERE / "agent.py")]))
    work = f"keystone fleet work --agent {agent} --slots 3 --until-idle"

    demo.say("Queue three plans, and work on them side by side.")
    demo.run("keystone fleet add plans/halve.md plans/rename.md plans/total.md")
    demo.run(work)
    demo.say("Each has passed. But `total` calls a function that `rename` takes away.")
    demo.run("keystone fleet land halve rename total", expect=10)
    demo.say("The agent gets it again on the new tip, with the conflict in its brief.")
    demo.run("keystone fleet retry total")
    demo.run(work)
    demo.run("keystone fleet land total")
    demo.run("keystone retro")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    play(Demo(Path(sys.argv[1]).absolute()))

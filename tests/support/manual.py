"""Plays the examples of a page of the manual, and holds each command to the output shown."""

import re
from pathlib import Path

from markdown_it import MarkdownIt

CHECKOUT = Path(__file__).parents[2]
_ID = re.compile(r"\d{8}-\d{6}-\w{6}")


def fences(name, *languages):
    tokens = MarkdownIt().parse((CHECKOUT / name).read_text())
    found = [token for token in tokens if token.type == "fence" and token.info in languages]
    assert found
    return found


def play(repo, console, edits=None):
    """A line with `#` names one of `edits`, which may give another repository to go on in.

    In output, `…` stands for any text.
    """
    printed = ""
    for line in console.splitlines():
        if line.startswith("# "):
            repo = edits[line[2:]](repo) or repo
        elif line.startswith("$ "):
            command, _, code = line[2:].partition("  # exit ")
            printed = repo.run("bash", "-c", command, expect=int(code or 0)).stdout
        else:
            shown = ".*".join(map(re.escape, _ID.sub("…", line).split("…")))
            assert re.search(f"(?m)^{shown}$", printed), f"{line}\nis not in\n{printed}"

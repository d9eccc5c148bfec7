"""Noting the tool calls that may change files, so that a stop can be judged by who edited."""

import os
import re

from keystone.agents.hooks.event import Event
from keystone.agents.hooks.session import EDIT, SHELL, Session

_READERS = ("cat", "cd", "diff", "echo", "grep", "head", "ls", "pwd", "rg", "tail", "tree", "wc")
_GIT_READERS = ("blame", "diff", "grep", "log", "ls-files", "rev-parse", "show", "status")


def note_tool_call(session: Session, event: Event) -> None:
    folder = os.path.realpath(event.tool_folder())
    paths = [os.path.join(folder, os.path.expanduser(each)) for each in event.edited_paths()]
    if paths:
        session.add(EDIT, folder, names=[os.path.realpath(path) for path in paths])
    if not only_reads(event.shell_command()):
        session.add(SHELL, folder)


def only_reads(command: str) -> bool:
    """In doubt it may write, which costs no more than a look at the files when the agent stops."""
    for harmless in ("2>&1", ">/dev/null", "> /dev/null"):
        command = command.replace(harmless, "")
    if any(sign in command for sign in (">", "`", "(", "--output")):
        return False
    parts = (part.split() for part in re.split(r"[;&|\n]", command))
    return all(
        words[0] in _READERS or (words[0] == "git" and "".join(words[1:2]) in _GIT_READERS)
        for words in parts
        if words
    )

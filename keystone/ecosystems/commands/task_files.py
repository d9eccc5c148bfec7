"""The lines of a task in a justfile, a Taskfile or a `mise.toml`, read loosely as text."""

import re
from itertools import islice

from keystone.ecosystems.commands.folder import Folder
from keystone.ecosystems.commands.wrappers import Words

MAX_TASKS = 50
MAX_LINE_CHARACTERS = 1_000

# For each runner: its files, and the body of the task whose name stands for NAME.
_FORMATS = {
    "just": (("[Jj]ustfile*", ".justfile"), r"^@?NAME(?: [^:\n]*)?:(.*\n(?:[ \t].*\n|\n)*)"),
    "task": (("[Tt]askfile.y*ml",), r"""^  ["']?NAME["']?:(.*\n(?:   .*\n|\n)*)"""),
    "mise": (("mise.toml", ".mise.toml"), r'^\[tasks\."?NAME"?\]\n((?:(?!\[).*\n)*)'),
}
_PROSE = re.compile(r"\s*(?:desc|description|summary)\s*[:=]")
_NEEDS = re.compile(r"(?:\A(?= )|\b(?:just |task: |deps: |depends = ))(.*)")
_DECORATION = re.compile(r"""^\s*(?:- |@|cmds?: |run = )*["'\[]*|["',\]]*\s*$""")


def task_lines(words: Words, folder: Folder) -> list[str]:
    """What `just X`, `task X` or `mise run X` would run, with the tasks that it names."""
    if len(words) < 2 or words[0] not in _FORMATS:
        return []
    files, pattern = _FORMATS[words[0]]
    text = folder.text(folder.first(*files) or files[0]) + "\n"
    names = [words[2] if words[1] == "run" and words[2:] else words[1]]
    lines: list[str] = []
    for name in islice(names, MAX_TASKS):
        if body := re.search(pattern.replace("NAME", re.escape(name)), text, re.M):
            written = (line for line in body[1].split("\n") if not _PROSE.match(line))
            lines += [line[:MAX_LINE_CHARACTERS] for line in written]
            needed = re.findall(r"\w[\w:-]*", " ".join(_NEEDS.findall(body[1])))
            names += [other for other in dict.fromkeys(needed) if other not in names]
    return [_DECORATION.sub("", line) for line in lines]

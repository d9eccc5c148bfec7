"""The tasks of just, Task and mise, read from their files."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from msgspec import Struct

from keystone.ecosystems.commands.folder import Folder, entries, listing, texts
from keystone.ecosystems.commands.wrappers import Words
from keystone.text.patterns import regex

_RECIPE = regex(r"^@?([\w-]+)(?: [^:\n]*)?:(?!=)(.*)\n((?:[ \t].*\n|\n)*)", re.M)


class Task(Struct, frozen=True):
    lines: list[str]
    needs: list[str]  # the names of other tasks
    folder: str = "."


def _just(folder: Folder, file: str) -> dict[str, Task]:
    return {
        name: Task(
            [line.lstrip(" \t@-") for line in body.split("\n")], re.findall(r"[\w-]+", needs)
        )
        for name, needs, body in _RECIPE.findall(folder.text(file) + "\n")
    }


def _taskfile(folder: Folder, file: str) -> dict[str, Task]:
    def task(body: Any) -> Task:
        fields = entries(body) or {"cmds": body}
        items = [*listing(fields.get("cmds")), *listing(fields.get("cmd"))]
        calls = [*listing(fields.get("deps")), *filter(entries, items)]
        return Task(
            texts([entries(item).get("cmd", item) for item in items]),
            texts([entries(call).get("task", call) for call in calls]),
            "".join(texts(fields.get("dir"))),
        )

    return {name: task(body) for name, body in entries(folder.yaml(file).get("tasks")).items()}


def _mise(folder: Folder, file: str) -> dict[str, Task]:
    def task(body: Any) -> Task:
        fields = entries(body) or {"run": body}
        lines, needs, place = (texts(fields.get(key)) for key in ("run", "depends", "dir"))
        return Task(lines, needs, "".join(place))

    return {name: task(body) for name, body in entries(folder.toml(file).get("tasks")).items()}


# By the words that start a task: the runner's files, and their reader.
_RUNNERS: dict[str, tuple[tuple[str, ...], Callable[[Folder, str], dict[str, Task]]]] = {
    "just": (("justfile", "Justfile", ".justfile"), _just),
    "task": (("Taskfile*.y*ml", "taskfile*.y*ml"), _taskfile),
    "mise run": (("mise.toml", ".mise.toml"), _mise),
}


def line_of(folder: Folder, text: str, file: str) -> str:
    """`file:line` of a task's text, since the parsers give no positions."""
    return folder.search(re.escape(text), file) or f"{folder.shown(file)}:1"


def task_files(folder: Folder) -> Iterator[tuple[str, str, dict[str, Task]]]:
    """For each runner that has a file here: the words that start a task, the file, its tasks."""
    for runner, (files, read) in _RUNNERS.items():
        if file := folder.first(*files):
            yield runner, file, read(folder, file)


def task_lines(words: Words, folder: Folder) -> list[tuple[str, Folder]]:
    """What `just X`, `task X` or `mise run X` would run, and where."""
    name = next((word for word in words[1:] if word != "run"), "default")
    may_be_one = words and any(runner.startswith(words[0]) for runner in _RUNNERS)
    for runner, _, tasks in task_files(folder) if may_be_one else ():
        if runner.split()[0] == words[0] and (task := tasks.get(name)):
            needed = [(f"{runner} {other}", folder) for other in task.needs]
            return needed + [(line, folder.below(task.folder)) for line in task.lines]
    return []

"""What a project's CI runs, from the files of GitHub Actions and GitLab."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from keystone.ecosystems.commands.expand import Step, everything_started
from keystone.ecosystems.commands.folder import Folder, entries, listing, texts
from keystone.ecosystems.commands.tasks import line_of
from keystone.text.patterns import regex

_FILES = (".github/workflows/*.y*ml", ".gitlab-ci.yml")
_EXPRESSION = regex(r"\$\{\{.*?\}\}")  # which is no shell, and stands for a value unknown here


class Workflows:
    """They are parsed only when there is a doubt to settle."""

    def __init__(self, root: Folder) -> None:
        self._root = root

    @cached_property
    def steps(self) -> list[tuple[Step, str]]:
        """Everything that they start, each with its `file:line`."""
        return [
            (step, line_of(self._root, script.strip().partition("\n")[0], file))
            for pattern in _FILES
            for file in self._root.matching(pattern)
            for script, place in _scripts(self._root.yaml(file))
            for step in everything_started(
                _EXPRESSION.sub("$VALUE", script), self._root.below(place)
            )
        ]

    def pass_over(self, folder: Folder) -> bool:
        """Whether they run something, but never name the folder or enter it."""
        name = rf"(?<![\w-]){re.escape(folder.path.name)}(?![\w-])"
        if self._root.search(name, *_FILES):
            return False
        return bool(self.steps) and all(step.folder != folder for step, _ in self.steps)


def _scripts(workflow: dict[str, Any]) -> Iterator[tuple[str, str]]:
    for job in map(entries, (entries(workflow.get("jobs")) or workflow).values()):
        defaults = (entries(entries(each.get("defaults")).get("run")) for each in (job, workflow))
        usual = [place for each in defaults for place in texts(each.get("working-directory"))]
        if lines := texts(job.get("script")):
            yield "\n".join(lines), "."
        for step in map(entries, listing(job.get("steps"))):
            place = (*texts(step.get("working-directory")), *usual, ".")[0]
            yield from ((script, place) for script in texts(step.get("run")))

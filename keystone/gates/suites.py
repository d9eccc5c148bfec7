"""The commands that may be run, for a gate or a stage."""

from collections.abc import Iterable

from keystone.ecosystems.commands.resolve import resolve_suites
from keystone.gates.lint.fixing import refuse_hidden_fixers
from keystone.model.commands import Kind, Suite
from keystone.project.project import Project


def find_suites(
    project: Project, kinds: Iterable[Kind], test_flag: str | None
) -> tuple[Suite, ...]:
    suites = resolve_suites(project.root, project.config, kinds, test_flag)
    return refuse_hidden_fixers(project.root, suites)

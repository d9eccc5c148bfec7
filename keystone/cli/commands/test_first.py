"""`keystone test-first`."""

from keystone.cli.options import By, Json, Root, TestCommand
from keystone.cli.output import live_progress
from keystone.cli.steps import show_step
from keystone.project.project import open_project
from keystone.stages.test_first import pin_failing_tests


def command(
    test_command: TestCommand = None, by: By = None, root: Root = None, as_json: Json = False
) -> None:
    """See each criterion's test fail, then pin it."""
    with live_progress() as progress:
        step = pin_failing_tests(open_project(root), test_command, by, progress)
    show_step(step, as_json)

"""`keystone commands`."""

from keystone.cli.options import Json, Root, TestCommand
from keystone.cli.output import show
from keystone.gates.suites import find_suites
from keystone.model.commands import Kind
from keystone.project.project import open_project
from keystone.reports.commands_text import commands_document, commands_text


def command(test_command: TestCommand = None, root: Root = None, as_json: Json = False) -> None:
    """Show the commands that Keystone would run, and where it found each."""
    project = open_project(root, use_state=False)
    suites = find_suites(project, Kind, test_command)
    show(commands_text(suites), commands_document(suites), as_json=as_json)

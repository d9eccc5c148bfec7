"""The typer application. Only the command that was asked for is imported."""

from importlib import import_module
from typing import Annotated

import typer

from keystone.errors import EXIT_OK
from keystone.system.signals import unwind_on_stop

# Each name is a module in `commands/`, with a function or a `typer.Typer` called `command`.
COMMANDS = {
    "Check": ("gate", "verify", "check", "commands", "doctor"),
    "Work": ("init", "plan", "test-first", "implement", "diagnose", "review", "stage"),
    "Look": ("status", "next", "log", "graph", "report", "requirements", "retro", "state"),
    "Connect": ("install", "uninstall", "hook", "mcp", "run", "fleet", "share"),
}


def run(args: list[str]) -> int:
    unwind_on_stop()
    try:
        build(args[0] if args else "")(args, prog_name="keystone")
    except SystemExit as stop:
        return stop.code if isinstance(stop.code, int) else EXIT_OK
    return EXIT_OK


def build(wanted: str = "") -> typer.Typer:
    """The application with the wanted command, or with all when there is no such command."""
    app = typer.Typer(
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode="markdown",
    )
    app.callback()(_keystone)
    panels = {name: panel for panel, names in COMMANDS.items() for name in names}
    for name in [wanted] if wanted in panels else panels:
        command = import_module(f"keystone.cli.commands.{name.replace('-', '_')}").command
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name, rich_help_panel=panels[name])
        else:
            app.command(name, rich_help_panel=panels[name])(command)
    return app


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"keystone {version('keystone-workflow')}")
        raise typer.Exit


def _keystone(
    version: Annotated[
        bool,
        typer.Option(
            "--version", callback=_print_version, is_eager=True, help="Print the version."
        ),
    ] = False,
) -> None:
    """Turns "it's done" into evidence. Start with `keystone gate`, which needs no set-up."""

"""A project's commands, and where each came from."""

from collections.abc import Sequence

from keystone.model.commands import Command, Kind, Suite


def commands_text(suites: Sequence[Suite]) -> str:
    lines = []
    for suite in suites:
        lines += [f"suite {suite.name}, in {suite.folder}"] if suite.name else []
        for kind, command in suite.commands.items():
            if kind is not Kind.COVERAGE or command.declared:
                lines += _lines(kind, command)
    return "\n".join(lines)


def commands_document(suites: Sequence[Suite]) -> dict[str, object]:
    """The first suite's commands stand at the top, and `suites` has them all."""
    each = [{"name": suite.name, "folder": suite.folder, **_by_kind(suite)} for suite in suites]
    return {**_by_kind(suites[0]), "suites": each}


def _by_kind(suite: Suite) -> dict[str, object]:
    return {
        kind.value: {
            "command": command.command,
            "declared": command.declared,
            "source": command.source,
            "reason": command.reason,
            "origin": command.origin or None,
            "fix": command.fix,
            "candidates": command.candidates,
        }
        for kind, command in suite.commands.items()
    }


def _lines(kind: Kind, command: Command) -> list[str]:
    label, origin = f"{kind + ':':<11}", f"{command.source}, {command.origin}".rstrip(", ")
    if command.command:
        return [f"{label}{command.command}  ({origin})"]
    details = [f"found: {command.declared}  ({origin})"] if command.declared else []
    if command.fix:
        details.append(f"fix: {command.fix}")
    return [f"{label}none ({command.reason})", *(" " * len(label) + line for line in details)]

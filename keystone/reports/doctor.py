"""`keystone doctor`, on one screen and as JSON."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from keystone.model.commands import Kind, Source, Suite
from keystone.model.doctor import Checkup, Evidence, Hooks, Missing
from keystone.reports.commands_text import commands_document

_WHY = {
    Source.ENV: "given in",
    Source.CONFIG: "set at",
    Source.DOCS: "the instructions say so at",
    Source.STACK: "implied by",
    Source.MAKEFILE: "the project's own target at",
    Source.TASK: "the project's own task at",
    Source.README: "described at",
    Source.CI: "CI runs it at",
}


def doctor_document(checkup: Checkup) -> dict[str, object]:
    return {
        "ready": checkup.is_ready,
        "suites": commands_document(checkup.suites)["suites"],
        "missing": checkup.missing,
        "hooks": checkup.hooks,
        "evidence": checkup.evidence,
    }


def doctor_text(checkup: Checkup) -> str:
    sections = {
        "Commands": [line for suite in checkup.suites for line in _commands(suite)],
        "Missing": list(_missing(checkup.missing)) or ["nothing"],
        "Hooks": list(_hooks(checkup.hooks)) or ["none; see `keystone install --help`"],
        "Evidence": list(_evidence(checkup.evidence)) or ["none, until there is a test command"],
    }
    lines = [x for title, body in sections.items() for x in (title, *(f"  {y}" for y in body))]
    first = "" if checkup.is_ready else "fix what is missing, then "
    return "\n".join((*lines, f"next: {first}keystone gate"))


def _commands(suite: Suite) -> Iterator[str]:
    indent, lacking = "  " if suite.name else "", []
    if suite.name:
        yield suite.name if suite.name == suite.folder else f"{suite.name}, in {suite.folder}"
    for kind, command in suite.commands.items():
        if text := command.command or command.declared:
            why = f"{_WHY.get(command.source, 'from')} {command.origin}"
            yield f"{indent}{kind:<10} {text}  ({why}{'' if command.command else '; not run'})"
        elif kind is not Kind.COVERAGE:
            lacking.append(kind)
    if lacking:
        yield f"{indent}{'none':<10} {', '.join(lacking)}"


def _missing(missing: Sequence[Missing]) -> Iterator[str]:
    """One missing tool may stop several commands, and is shown once."""
    by_reason: dict[str, list[Missing]] = {}
    for each in missing:
        by_reason.setdefault(each.reason, []).append(each)
    for reason, stopped in by_reason.items():
        names = ", ".join(f"{each.suite} {each.kind}".strip() for each in stopped)
        yield f"{names}{'' if stopped[0].required else ' (optional)'}: {reason}"
        yield f"  fix: {stopped[0].fix}"


def _hooks(hooks: Sequence[Hooks]) -> Iterator[str]:
    for each in hooks:
        yield f"{each.host:<10} {each.problem or 'in place, and can start'}"
        if each.fix:
            yield f"  fix: {each.fix}"


def _evidence(evidence: Sequence[Evidence]) -> Iterator[str]:
    """Suites that get the same are shown together."""
    alike: dict[tuple[str, ...], list[str]] = {}
    for suite, kinds in groupby(evidence, lambda each: each.suite):
        rows = (
            f"{x.kind.replace('_', ' '):<10} {'yes' if x.available else 'no'}: {x.detail}"
            for x in kinds
        )
        alike.setdefault(tuple(rows), []).append(suite)
    for lines, suites in alike.items():
        yield from (", ".join(suites), *(f"  {x}" for x in lines)) if any(suites) else lines

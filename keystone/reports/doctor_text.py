"""`keystone doctor`, on one screen."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from keystone.model.commands import Kind, Source, Suite
from keystone.model.doctor import Evidence, Hooks, Missing

_WHY = {
    Source.ENV: "given in",
    Source.CONFIG: "set at",
    Source.DOCS: "the instructions say so at",
    Source.STACK: "the usual command, given",
    Source.MAKEFILE: "the project's own target at",
    Source.TASK: "the project's own task at",
    Source.README: "described at",
    Source.CI: "what CI runs at",
}


def doctor_text(
    suites: Sequence[Suite],
    missing: Sequence[Missing],
    hooks: Sequence[Hooks],
    evidence: Sequence[Evidence],
) -> str:
    sections = {
        "Commands": [line for suite in suites for line in _commands(suite)],
        "Missing": list(_missing(missing)) or ["nothing"],
        "Hooks": list(_hooks(hooks)) or ["none; `keystone install --help` shows how to add them"],
        "Evidence": list(_evidence(evidence)) or ["none, until there is a test command"],
    }
    lines = [x for title, body in sections.items() for x in (title, *(f"  {y}" for y in body))]
    is_ready = not any(each.required for each in missing)
    return "\n".join(
        (*lines, f"next: {'' if is_ready else 'fix what is missing, then '}keystone gate")
    )


def _commands(suite: Suite) -> Iterator[str]:
    yield from [f"{suite.name}, in {suite.folder}"] * bool(suite.name)
    indent, lacking = "  " * bool(suite.name), []
    for kind, command in suite.commands.items():
        if text := command.command or command.declared:
            why = f"{_WHY.get(command.source, 'from')} {command.origin}"
            yield f"{indent}{kind:<10} {text}  ({why}{'' if command.command else '; cannot run'})"
        elif kind is not Kind.COVERAGE:
            lacking.append(kind)
    yield from [f"{indent}{'none':<10} {', '.join(lacking)}"] * bool(lacking)


def _missing(missing: Sequence[Missing]) -> Iterator[str]:
    for each in missing:
        label = f"{each.suite} {each.kind}".strip() + ("" if each.required else " (optional)")
        yield from (f"{label}: {each.reason}", f"  fix: {each.fix}")


def _hooks(hooks: Sequence[Hooks]) -> Iterator[str]:
    for each in hooks:
        yield f"{each.host:<10} {each.problem or 'in place, and can start'}"
        yield from [f"  fix: {each.fix}"] * bool(each.fix)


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
        yield from [", ".join(suites)] * any(suites)
        yield from ("  " * any(suites) + line for line in lines)

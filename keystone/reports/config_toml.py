"""The commands that were found, as a commented `config.toml`."""

import json
from collections.abc import Iterator, Sequence

from keystone.model.commands import Command, Kind, Source, Suite
from keystone.text.clean import one_line
from keystone.text.secrets import mask, secret_values

_HEAD = """\
# Written by `keystone doctor --write-config`. Commit it, so that everyone runs the same commands.
# A command given here is no longer looked for, and "" says that the project has none.
"""
_REPORTS = """
# For a runner that Keystone cannot read, name the files that it writes.
# [{table}]
# results = ["build/junit.xml"]
# coverage = ["build/lcov.info"]
"""


def config_text(suites: Sequence[Suite]) -> str:
    is_plain = [suite.folder for suite in suites] == ["."]
    lines = [_HEAD, "version = 1"]
    for suite in suites:
        named = ("[[suite]]", f"name = {_text(suite.name)}", f"folder = {_text(suite.folder)}")
        lines += ["", *(["[commands]"] if is_plain else named)]
        for kind, command in suite.commands.items():
            if kind is not Kind.COVERAGE:
                lines += _entry(kind, command, is_plain)
    table = "reports" if is_plain else "suite.reports"
    return "\n".join((*lines, _REPORTS.format(table=table)))


def _entry(kind: Kind, command: Command, is_plain: bool) -> Iterator[str]:
    """What cannot run yet stays a comment, and so goes on being looked for."""
    text = command.command or command.declared or next(iter(command.candidates), "")
    safe = mask(text, secret_values(text))
    yield f"# {one_line(command.reason or f'from {command.origin}', 300)}"
    if command.command and command.source is not Source.ENV and safe == text:
        yield f"{kind} = {_text(text)}"
    elif is_plain or (text and not command.is_needless):
        yield f"# {kind} = {_text(safe)}"
    else:  # else this suite would find another's command, and run it a second time
        yield f'{kind} = ""' + f"  # or {_text(safe)}" * bool(text)


def _text(value: str) -> str:
    return json.dumps(value, ensure_ascii=False)

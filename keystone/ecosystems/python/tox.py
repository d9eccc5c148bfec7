"""What tox would run, read from its settings. tox itself would build environments first."""

import configparser
import re
import shlex
from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from keystone.ecosystems.commands.folder import Folder, entries, listing, texts
from keystone.ecosystems.commands.protocol import Found
from keystone.ecosystems.commands.tasks import line_of

_SUBSTITUTIONS = {
    r"\{posargs(?::([^{}]*))?\}|\[\]": r"\1",
    r"\{env_?python\}": "python",
    r"\{env_?bin_?dir\}/": "",
    r"\{(?:toxinidir|tox_root)\}": ".",
    r"\{/\}": "/",
}


class Environment(Struct, frozen=True):
    """Lines that hold only for some versions, or that tox must fill in, keep their `:` or `{`."""

    name: str  # empty for the settings that the tests' environments share
    origin: str
    commands: list[str]
    variables: list[str]
    needs: str  # the text that lists its packages
    folder: str


def environments(folder: Folder) -> Iterator[Environment]:
    for file in ("tox.ini", "setup.cfg"):
        yield from _in_ini(folder, file)
    yield from _in_toml(folder, "tox.toml", folder.toml("tox.toml"))
    tools = entries(folder.toml("pyproject.toml").get("tool"))
    yield from _in_toml(folder, "pyproject.toml", entries(tools.get("tox")))


def tasks(folder: Folder) -> list[Found]:
    at_home = (each for each in environments(folder) if not each.folder)
    return [Found(line, each.origin) for each in at_home for line in each.commands]


def _in_ini(folder: Folder, file: str) -> Iterator[Environment]:
    parser = configparser.RawConfigParser(strict=False)
    try:
        parser.read_string(folder.text(file))
    except configparser.Error:
        return
    for name in (name for name in parser.sections() if name.partition(":")[0] == "testenv"):
        settings = {key.replace("_", ""): value for key, value in parser[name].items()}
        commands, variables = (
            _filled(settings.get(key, "").replace("\\\n", " ").split("\n"))
            for key in ("commands", "setenv")
        )
        yield Environment(
            name.partition(":")[2],
            line_of(folder, f"[{name}]", file),
            commands,
            [re.sub(r" *= *", "=", line, count=1) for line in variables],
            settings.get("deps", ""),
            "".join(_filled([settings.get("changedir", "")])),
        )


def _in_toml(folder: Folder, file: str, tox: dict[str, Any]) -> Iterator[Environment]:
    for name, table in {"": tox.get("env_run_base"), **entries(tox.get("env"))}.items():
        if settings := entries(table):
            variables = entries(settings.get("set_env")).items()
            lines = (_filled(texts(words)) for words in listing(settings.get("commands")))
            yield Environment(
                name,
                line_of(folder, f"env.{name}]" if name else "env_run_base", file),
                list(map(shlex.join, lines)),
                _filled([f"{key}={value}" for key, value in variables]),
                " ".join(texts(settings.get("deps"))),
                "".join(_filled(texts(settings.get("change_dir")))),
            )


def _filled(lines: list[str]) -> list[str]:
    for form, value in _SUBSTITUTIONS.items():
        lines = [re.sub(form, value, line) for line in lines]
    return [line.strip() for line in lines if line.strip()]

"""A Makefile's targets, read as text: even `make -n` would run its `$(shell ...)` calls."""

import re
from itertools import pairwise

from msgspec import Struct, field

from keystone.ecosystems.commands.folder import Folder
from keystone.ecosystems.commands.shell import is_assignment
from keystone.ecosystems.commands.wrappers import Words, option_value, program_name
from keystone.text.patterns import regex

MAX_VARIABLE_DEPTH = 5
MAX_VALUE_CHARACTERS = 1_000
MAX_RECIPE_CHARACTERS = 20_000

_NAMES = ("GNUmakefile", "makefile", "Makefile")
_LINE = regex(r"^(?:\\\n|.)+", re.M)
_VARIABLE = regex(r" *(?:(?:export|override) +)?([\w.-]+)[ \t]*([?+!]?|:{1,3})=[ \t]*(.*)")
_RULE = regex(r"([^\s:#=][^:#=]*)::?([^;#]*)(?:;(.*))?")
_REFERENCE = regex(r"\$\$|\$[({]([\w.-]+)[)}]")
_VALUE_OPTIONS = ("-C", "--directory", "-f", "--file", "-I", "-o", "-W")


class Target(Struct):
    origin: str
    prerequisites: list[str] = []
    recipe: list[str] = []


class Makefile(Struct):
    targets: dict[str, Target] = {}
    variables: dict[str, str] = field(default_factory=lambda: {"MAKE": "make"})
    open_ended: bool = False  # includes or patterns may give it targets that we cannot see

    def substitute(self, text: str, overrides: dict[str, str]) -> str:
        """The text with the values of plain variables; any other reference stays."""
        values = self.variables | overrides
        for _ in range(MAX_VARIABLE_DEPTH):
            text = _REFERENCE.sub(lambda m: values.get(m[1], m[0])[:MAX_VALUE_CHARACTERS], text)
            text = text[:MAX_RECIPE_CHARACTERS]
        return text.replace("$$", "$")


class MakeCall(Struct, frozen=True):
    targets: Words
    folder: str
    file: str | None
    overrides: dict[str, str]


def make_call(words: Words) -> MakeCall | None:
    if not words or program_name(words[0]) not in ("make", "gmake"):
        return None
    plain = [
        word
        for before, word in pairwise(words)
        if not (word.startswith("-") or word.isdigit() or before in _VALUE_OPTIONS)
    ]
    attached = next((word[2:] for word in words if word.startswith("-C")), "")
    return MakeCall(
        tuple(word for word in plain if not is_assignment(word)),
        option_value(words, ("-C", "--directory")) or attached or ".",
        option_value(words, ("-f", "--file")),
        dict(word.split("=", 1) for word in plain if is_assignment(word)),
    )


def read_makefile(folder: Folder, name: str | None = None) -> Makefile | None:
    name = name or folder.first(*_NAMES)
    if not name or not folder.has(name):
        return None
    makefile, text = Makefile(), folder.text(name)
    current: list[Target] = []
    number, position, conditional = 1, 0, 0
    for match in _LINE.finditer(text):
        number, position = number + text.count("\n", position, match.start()), match.start()
        line = match[0].replace("\\\n", " ")
        if line.startswith("\t"):
            for target in () if conditional else current:
                target.recipe.append(line.lstrip("\t @+-"))
        elif directive := re.match(r" *(?:(ifn?eq|ifn?def|define)|endif|endef)\b", line):
            conditional = max(0, conditional + (1 if directive[1] else -1))
        elif variable := _VARIABLE.match(line):
            if not conditional:
                _assign(makefile, *variable.groups())
        elif rule := _RULE.match(line):
            current = _add_rule(makefile, rule, f"{folder.shown(name)}:{number}")
        elif re.match(r" *(?:[-s]?include\s|\$)", line):
            makefile.open_ended = True
    return makefile


def _assign(makefile: Makefile, name: str, operator: str, value: str) -> None:
    before = makefile.variables.get(name, "") + " " if operator == "+" else ""
    makefile.variables[name] = before + value.partition("#")[0].strip()


def _add_rule(makefile: Makefile, rule: re.Match[str], origin: str) -> list[Target]:
    makefile.open_ended |= bool(re.search(r"[%$]|\.DEFAULT\b", rule[1]))
    targets = [makefile.targets.setdefault(name, Target(origin)) for name in rule[1].split()]
    for target in targets:
        target.prerequisites += [] if "=" in rule[2] else rule[2].split()
        target.recipe += [rule[3].lstrip("\t @+-")] if rule[3] else []
    return targets

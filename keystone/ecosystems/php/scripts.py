"""The scripts of a `composer.json`, and the ways to call one."""

import shlex

from keystone.ecosystems.commands.expand import Inner
from keystone.ecosystems.commands.folder import Folder
from keystone.ecosystems.commands.wrappers import (
    ScriptCall,
    Words,
    option_value,
    program_name,
    skip_options,
)

MANIFEST = "composer.json"

_FOLDER_OPTIONS = ("-d", "--working-dir")
_BUILT_IN = ("install", "update", "require", "exec", "validate", "dump-autoload", "audit")


def script_call(words: Words) -> ScriptCall | None:
    rest = skip_options(words[1:], _FOLDER_OPTIONS)
    if rest[:1] in (("run",), ("run-script",)):
        rest = skip_options(rest[1:], _FOLDER_OPTIONS)
    if program_name(words[0]) != "composer" or not rest or rest[0] in _BUILT_IN:
        return None
    arguments = tuple(word for word in rest[1:] if word != "--")
    return ScriptCall("composer", rest[0], arguments, option_value(words, _FOLDER_OPTIONS) or ".")


def stands_for(words: Words, folder: Folder) -> Inner:
    if not (call := script_call(words)):
        return []
    package = folder.below(call.folder)
    lines = scripts_in(package).get(call.name, [])
    return [(f"{line} {shlex.join(call.arguments)}", package) for line in lines]


def scripts_in(folder: Folder) -> dict[str, list[str]]:
    return scripts_of(folder.json(MANIFEST))


def scripts_of(manifest: object) -> dict[str, list[str]]:
    """Each script as shell commands, without its calls of PHP methods."""
    scripts = manifest.get("scripts") if isinstance(manifest, dict) else None
    return {
        name: [
            _as_command(line)
            for line in (lines if isinstance(lines, list) else [lines])
            if isinstance(line, str) and "::" not in line.partition(" ")[0]
        ]
        for name, lines in (scripts.items() if isinstance(scripts, dict) else ())
    }


def _as_command(line: str) -> str:
    if line.startswith(("@php ", "@composer ")):
        return line[1:]
    if line.startswith("@putenv "):
        return line.replace("@putenv", "export", 1)
    return f"composer run {line[1:]}" if line.startswith("@") else line

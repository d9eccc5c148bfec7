"""The scripts of a `package.json`, and the ways to call one."""

import re
from dataclasses import dataclass

from keystone.ecosystems.commands.folder import Folder
from keystone.ecosystems.commands.wrappers import Words, program_name, skip_options

MANIFEST = "package.json"
MANAGERS = ("npm", "pnpm", "yarn", "bun")

_FOLDER_OPTIONS = ("--prefix", "--dir", "-C", "--cwd")
_WORKSPACE_OPTIONS = ("--filter", "-F", "--workspace")
_IN_WORKSPACES = re.compile(r"(?:-r|--recursive|-F|--filter|-ws?|--workspaces?)(?:=.*)?")
# Without `run`, any other word could be one of the manager's commands, or a binary.
_USUAL_NAME = re.compile(r"(?:tests?|lint|build|type-?check|e2e)(?:[:_-].*)?")


@dataclass(frozen=True)
class ScriptCall:
    manager: str
    name: str
    arguments: Words
    folder: str = "."
    in_workspaces: bool = False
    required: bool = True  # it fails unless the manifest has that script


def script_call(words: Words) -> ScriptCall | None:
    """The script that `npm run X`, `yarn X` and so on ask for."""
    manager = program_name(words[0]) if words else ""
    if manager == "node" and words[1:2] == ("--run",):
        return script_call(("npm", "run", *words[2:]))
    if manager not in MANAGERS:
        return None
    with_values = (*_FOLDER_OPTIONS, *_WORKSPACE_OPTIONS, *(("-w",) if manager == "npm" else ()))
    rest = skip_options(words[1:], with_values)
    explicit = rest[:1] in (("run",), ("run-script",))
    if explicit:
        rest = skip_options(rest[1:], with_values)
    if not rest or (not explicit and _is_built_in(manager, rest[0])):
        return None
    name = "test" if rest[0] == "t" and not explicit else rest[0]
    own, arguments = words[: len(words) - len(rest)], rest[1:]
    if manager == "npm":  # npm keeps every option before `--` to itself
        cut = arguments.index("--") if "--" in arguments else len(arguments)
        passed = skip_options(arguments[:cut], with_values)
        own, arguments = own + arguments[:cut], passed + arguments[cut + 1 :]
    usual = (explicit and manager in ("npm", "pnpm")) or bool(_USUAL_NAME.fullmatch(name))
    return ScriptCall(
        manager,
        name,
        arguments,
        option_value(own, _FOLDER_OPTIONS) or ".",
        in_workspaces=any(map(_IN_WORKSPACES.fullmatch, own)),
        required=usual and "--if-present" not in words,
    )


def _is_built_in(manager: str, word: str) -> bool:
    if manager == "npm":
        return word not in ("test", "t")
    return word in ("exec", "dlx", "x") or (manager == "bun" and word in ("test", "build"))


def option_value(words: Words, names: tuple[str, ...]) -> str | None:
    for word, following in zip(words, (*words[1:], None), strict=False):
        name, equals, value = word.partition("=")
        if name in names:
            return value if equals else following
    return None


def nearest_package(folder: Folder) -> Folder:
    return next((place for place in folder.upward() if place.has(MANIFEST)), folder)


def scripts_in(folder: Folder) -> dict[str, str]:
    """The scripts that do something, which `npm init`'s placeholder does not."""
    scripts = folder.json(MANIFEST).get("scripts")
    return {
        name: text
        for name, text in (scripts.items() if isinstance(scripts, dict) else ())
        if isinstance(text, str) and text.strip() and not _is_placeholder(text)
    }


def _is_placeholder(script: str) -> bool:
    return re.fullmatch(r"echo [^;&|]*no test specified[^;&|]*&& *exit 1", script) is not None


def dependencies_in(folder: Folder) -> set[str]:
    manifest = folder.json(MANIFEST)
    groups = (manifest.get("dependencies"), manifest.get("devDependencies"))
    return {name for group in groups if isinstance(group, dict) for name in group}

"""The scripts of a `package.json`, and the ways to call one."""

import re
import shlex
from collections.abc import Iterator
from fnmatch import fnmatchcase

from keystone.ecosystems.commands.expand import Inner
from keystone.ecosystems.commands.folder import Folder, entries, texts
from keystone.ecosystems.commands.wrappers import (
    ScriptCall,
    Words,
    option_value,
    program_name,
    skip_options,
    tool_words,
)
from keystone.text.patterns import regex

MANIFEST = "package.json"
MANAGERS = ("npm", "pnpm", "yarn", "bun")

_SCRIPT_LISTS = ("npm-run-all", "npm-run-all2", "run-s", "run-p", "concurrently")
_FOLDER_OPTIONS = ("--prefix", "--dir", "-C", "--cwd")
_WORKSPACE_OPTIONS = ("--filter", "-F", "--workspace")
_IN_WORKSPACES = regex(r"(?:-r|--recursive|-F|--filter|-ws?|--workspaces?)(?:=.*)?")
# Without `run`, any other word could be one of the manager's commands, or a binary.
_USUAL_NAME = regex(r"(?:tests?|lint|build|type-?check|e2e)(?:[:_-].*)?")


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


def stands_for(words: Words, folder: Folder) -> Inner:
    if words[0] in _SCRIPT_LISTS:
        return _listed_scripts(words, nearest_package(folder))
    call = script_call(words)
    if not call or call.in_workspaces:
        return []
    package = nearest_package(folder.below(call.folder))
    scripts = scripts_in(package)
    if call.name not in scripts:
        return []
    main = f"{scripts[call.name]} {shlex.join(call.arguments)}"
    texts = (scripts.get(f"pre{call.name}"), main, scripts.get(f"post{call.name}"))
    return [(text, package) for text in texts if text]


def _listed_scripts(words: Words, package: Folder) -> Inner:
    scripts = scripts_in(package)
    inner = []
    for word in words[1:]:
        pattern = word.partition(":")[2] if word.startswith(("npm:", "pnpm:", "yarn:")) else word
        # One star stops at a colon: `lint:*` leaves out `lint:js:fix`.
        names = [
            name
            for name in scripts
            if fnmatchcase(name, pattern)
            and ("**" in word or name.count(":") == pattern.count(":"))
        ]
        inner += [f"npm run {shlex.quote(name)}" for name in names] or [word] * (" " in word)
    return [(text, package) for text in inner]


def in_workspaces(words: Words, folder: Folder) -> Iterator[tuple[str, Folder]]:
    """The scripts that `turbo run X` or `pnpm -r X` start in the packages."""
    call = script_call(words)
    names: Words = (call.name,) if call and call.in_workspaces else ()
    if tool_words(words)[0] in ("turbo", "lerna", "nx", "workspaces"):
        names = words[1:]
    only = option_value(words, (*_WORKSPACE_OPTIONS, "-w")) or ""
    packages = workspace_packages(folder) if names else []
    named = [x for x in packages if x == folder.below(only) or x.json(MANIFEST).get("name") == only]
    for package in named or packages:
        for name in filter(scripts_in(package).__contains__, names):
            yield f"npm run '{name}'", package


def workspace_packages(folder: Folder) -> list[Folder]:
    """Where the manifests name none, the packages up to two folders down."""
    globs = _workspace_globs(folder) or ["*", "*/*"]
    forms = (
        form for glob in globs for form in (glob.replace("**", "*"), glob.replace("**", "*/*"))
    )
    found = (path for form in forms for path in folder.matching(f"{form}/{MANIFEST}"))
    ours = (path for path in dict.fromkeys(found) if "node_modules/" not in path)
    return [folder.below(path).below("..") for path in ours]


def includes(outer: Folder, inner: Folder) -> bool:
    return bool(_workspace_globs(outer)) and inner in workspace_packages(outer)


def _workspace_globs(folder: Folder) -> list[str]:
    listed = folder.json(MANIFEST).get("workspaces")
    if folder.has("pnpm-workspace.yaml"):
        listed = folder.yaml("pnpm-workspace.yaml")
    return [x for x in texts(entries(listed).get("packages", listed)) if not x.startswith("!")]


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

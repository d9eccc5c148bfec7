"""Settings that would make a linter rewrite files, which no flag can undo behind a wrapper."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fnmatch import fnmatchcase
from os.path import basename, relpath
from pathlib import Path

from msgspec.structs import replace

from keystone.ecosystems.commands.expand import expand
from keystone.ecosystems.commands.folder import Folder
from keystone.ecosystems.commands.wrappers import unwrap
from keystone.ecosystems.registry import ECOSYSTEMS, names
from keystone.errors import KeystoneError
from keystone.model.commands import Command, Kind, Obstacle, Suite
from keystone.text.files import read_bytes
from keystone.text.patterns import regex
from keystone.vcs.files import project_files
from keystone.vcs.git import top_level

_MAY_ASK_FOR_FIXES = ("*.toml", *names(lambda each: each.linting.fix_settings))
_OBEY_FIX = [each.linting.obeys_fix for each in ECOSYSTEMS if each.linting.obeys_fix]
_FIX_SETTING = regex(rb"""((?<![\w-])(fix(?:-only)?)["']?\s*[:=]\s*)true\b""")


def settings_without_fixing(root: Path) -> dict[str, bytes]:
    """The settings files that say `fix = true`, as they would be if they did not."""
    return {path: _FIX_SETTING.sub(rb"\1false", text) for path, text in _fixing_settings(root)}


def refuse_hidden_fixers(root: Path, suites: Sequence[Suite]) -> tuple[Suite, ...]:
    """Only the lint gate can run in a copy, so no other may start a linter that would fix."""

    def checked(suite: Suite) -> Suite:
        folder = Folder(root, root).below(suite.folder)
        commands = {
            kind: found if kind is Kind.LINT else _unless_it_fixes(found, folder)
            for kind, found in suite.commands.items()
        }
        return replace(suite, commands=commands)

    return tuple(map(checked, suites))


def _unless_it_fixes(found: Command, folder: Folder) -> Command:
    for step in expand(found.command or "", folder):
        words = unwrap(step.simple.words)
        if (linter := " ".join(words[:2])) not in _OBEY_FIX or "--diff" in words:
            continue
        for path, text in _fixing_settings(folder.root):
            flags = (f"--no-{name.decode()}" for _, name in _FIX_SETTING.findall(text))
            missing = " ".join(flag for flag in flags if flag not in words)
            if missing and (words[0] in path or f"tool.{words[0]}".encode() in text):
                reason = f"it starts `{linter}`, which {path} tells to rewrite files"
                fix = f"Give that `{linter}` the flag `{missing}`."
                return replace(
                    found, command=None, obstacle=Obstacle.REWRITES, reason=reason, fix=fix
                )
    return found


def _fixing_settings(root: Path) -> Iterator[tuple[str, bytes]]:
    """A linter also reads settings from above the project, and those that git ignores."""
    top = top_level(root) or root
    listed = {
        relpath(top / path, root)
        for path in project_files(top)
        if any(fnmatchcase(basename(path), name) for name in _MAY_ASK_FOR_FIXES)
    }
    for path in sorted(listed.union(name for name in _MAY_ASK_FOR_FIXES if "*" not in name)):
        with suppress(KeystoneError):
            if _FIX_SETTING.search(text := read_bytes(root / path, path)):
                yield path, text

"""A short cut for slow linters: if the changed files are clean, the rest need not be read.

It can only pass. Whatever it objects to is judged by the command as the project wrote it.
"""

import shlex
from collections.abc import Sequence
from os.path import relpath

from keystone.ecosystems.commands.expand import Step
from keystone.ecosystems.commands.shell import is_literal
from keystone.ecosystems.commands.wrappers import unwrap
from keystone.ecosystems.registry import ECOSYSTEMS
from keystone.evidence.areas import is_prose
from keystone.gates.lint.parts import Part, with_package_tools

MAX_FILES_NAMED = 200

_SUFFIXES = {
    linter: each.test_code.suffixes
    for each in ECOSYSTEMS
    if each.test_code
    for linter in each.linting.by_file.split()
}


def on_changed_files(steps: Sequence[Step], changed: Sequence[str]) -> Part | None:
    """The linter with the changed files in place of its folders and globs, where that is safe."""
    if len(steps) != 1 or steps[0].simple.variables:
        return None
    words, folder = steps[0].simple.words, steps[0].folder
    tool, *arguments = unwrap(words) or ("",)
    code = [path for path in changed if not is_prose(path) and (folder.root / path).exists()]
    if not 0 < len(code) <= MAX_FILES_NAMED or not all(
        path.endswith(_SUFFIXES.get(tool, ())) for path in code
    ):
        return None
    # A word that follows an option may be its value, so it stays.
    kept = [
        word
        for before, word in zip(("", *arguments), arguments, strict=False)
        if _may_take_value(before)
        or word.startswith("-")
        or not ("*" in word or (folder.path / word).is_dir())
    ]
    start = words[: len(words) - len(arguments)]
    if not all(map(is_literal, (*start, *kept))):
        return None
    files = (f"./{relpath(folder.root / path, folder.path)}" for path in code)
    return Part(with_package_tools(folder) + shlex.join((*start, *files, *kept)), folder.shown("."))


def _may_take_value(word: str) -> bool:
    return word.startswith("-") and "=" not in word

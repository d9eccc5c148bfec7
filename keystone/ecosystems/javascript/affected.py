"""jest and vitest, which find the related tests themselves, but only by literal imports."""

import re
from collections.abc import Sequence
from pathlib import Path

from keystone.ecosystems.affected.protocol import DoubtError, Selection, Target
from keystone.ecosystems.affected.search import holding, text_of
from keystone.ecosystems.javascript import ECOSYSTEM
from keystone.text.patterns import regex

_SOURCES = ECOSYSTEM.files.suffixes
_TEST = regex(r"\.(?:test|spec)\.\w+$|(?:^|/)__tests__/")
_TEST_CODE = regex(rf"{_TEST.pattern}|(?:^|/)(?:tests?|specs?)/")
_SETTINGS = regex(
    r"(?:^|/)(?:package\.json|(?:jest|vite|vitest)\.[\w.]*(?:config|workspace)\.\w+)$"
)
_TOOLING = regex(r"(?:^|/)(?:scripts|docs?|examples?|bench\w*|\.\w+)/|\.config\.\w+$")
_LOADED_FIRST = regex(
    r"(?:setupFiles\w*|global(?:Setup|Teardown)|testEnvironment|snapshotSerializers)"
    r"""["']?\s*:\s*(\[[^\]]*\]|[^\n]*)"""
)
_ROOTS = regex(r"""\b(?:roots|rootDir)["']?\s*:\s*(\[[^\]]*\]|[^,\n]*)""")
_COMPUTED_IMPORT = r"""(?<![\w.$])(?:require|import)\(\s*+(?!(["'])[^"'\n]*\1\s*[,)]|\))"""
_NOT_FOLLOWED = {
    "jest": rf"{_COMPUTED_IMPORT}|\brequire\.context\(",
    # Vite follows `import`, and leaves `require` to Node.
    "vitest": rf"""{_COMPUTED_IMPORT}|\brequire\(\s*["']\.""",
}
_STARTS_PROGRAMS = r"""["'](?:node:)?(?:child_process|worker_threads|execa|tinyexec|zx)["']"""
_OWN_IMPORT = r"""(?:from|import|require\()\s*["'](?:\.|[@~#]/)"""


def select(target: Target) -> Selection | None:
    target.require_suffix(*_SOURCES)
    runner, root = target.words[0], target.folder.root
    own = [path for path in target.files if (root / path).is_relative_to(target.folder.path)]
    if not all(map(_TEST.search, target.changed)):
        _check_hidden_users(root, own, target.changed, runner)
    if runner == "jest":
        related = ["--findRelatedTests", *(str(root / path) for path in target.changed)]
        arguments = [*related, "--coverage=false"]  # a threshold is meant for the whole suite
    else:
        arguments = ["--changed", target.commit]
    command = target.with_arguments([*arguments, "--passWithNoTests"])
    return Selection(command, may_be_empty=True) if command else None


def _check_hidden_users(
    root: Path, files: Sequence[str], changed: Sequence[str], runner: str
) -> None:
    sources = [path for path in files if path.endswith(_SOURCES) and not _TOOLING.search(path)]
    settings = "\n".join(text_of(root, path) for path in filter(_SETTINGS.search, files))
    first = " ".join(_LOADED_FIRST.findall(settings))
    setups = [p for p in sources if re.search(rf"""[/"']{re.escape(Path(p).stem)}[."']""", first)]
    roots = re.findall(
        r"""["'](?:<rootDir>|\.)?/?([^"']*?)/?["']""", " ".join(_ROOTS.findall(settings))
    )
    for path in changed:
        if runner == "jest" and roots and not any(not x or f"/{x}/" in f"/{path}" for x in roots):
            raise DoubtError(f"{path} is outside jest's roots, where it follows no imports")
        if path in setups or "__mocks__/" in path:
            raise DoubtError(f"{path} applies to tests that do not import it")
    if setup := next(holding(root, setups, _OWN_IMPORT), None):
        raise DoubtError(f"{setup} loads the project's code before every test")
    if loader := next(holding(root, sources, _NOT_FOLLOWED[runner]), None):
        raise DoubtError(f"{loader} loads modules in a way that {runner} does not follow")
    if starter := next(holding(root, filter(_TEST_CODE.search, sources), _STARTS_PROGRAMS), None):
        raise DoubtError(f"{starter} starts a program, which may use any module")

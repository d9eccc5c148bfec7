"""Which Python a project's commands get, and where it finds the project's code."""

import os
import shlex
import shutil
import sys
from collections.abc import Collection
from pathlib import Path, PurePosixPath

from keystone.ecosystems.running.environment import ask, project_env

MOST_NAMES = 200
PYTHON3_AS_PYTHON = Path(__file__).with_name("fallback")

_ABSENT_MODULE = b'raise ModuleNotFoundError(f"No module named {__name__!r} at the base commit")\n'
_IMPORT_FOLDERS = """\
import sys
maps = [getattr(m, "MAPPING", {}) for n, m in list(sys.modules.items()) if "__editable__" in n]
print(*sys.path, *(path + "/.." for each in maps for path in each.values()), sep="\\n")"""


def own_python(env: dict[str, str], folder: Path, root: Path) -> dict[str, str]:
    """A bare `python` or `pytest` means the project's own, and never ours."""
    changes = {}
    path = env.get("PATH", os.defpath).split(os.pathsep)
    if chosen := _python_environment(env, folder, root):
        programs = str(chosen / "bin")
        if _python_folder(path) != programs:
            path.insert(0, programs)
        if (chosen / "pyvenv.cfg").is_file():
            changes["VIRTUAL_ENV"] = str(chosen)
    elif _holds_only_keystone():
        path.sort(key=lambda entry: _is_ours(Path(entry).parent))
    found = _python_folder(path)
    if found and not os.path.exists(os.path.join(found, "python")) and not _has_other_python(path):
        path.insert(0, str(PYTHON3_AS_PYTHON))
    return changes | {"PATH": os.pathsep.join(path)}


def survey(names: Collection[str]) -> dict[str, str]:
    """pytest runs nothing at all when one file cannot be imported, unless it is asked to."""
    options = ["--continue-on-collection-errors", "--maxfail=0"]
    if 0 < len(names) <= MOST_NAMES and all(name.isidentifier() for name in names):
        options += ["-k", " or ".join(sorted(names))]
    return {"PYTEST_ADDOPTS": f"{os.environ.get('PYTEST_ADDOPTS', '')} {shlex.join(options)}"}


def in_copy(top: Path, copy: Path, root: Path, folders: list[Path]) -> dict[str, str]:
    """An editable install would lead back to the working tree, so the copy's folders go first."""
    first = [str(copy / x) for folder in folders for x in _import_folders(top, root, folder)]
    path = os.pathsep.join(filter(None, (*first, os.environ.get("PYTHONPATH"))))
    return {"PYTHONPATH": path} if path else {}


def without_change(
    path: str, then: bytes | None, _: bytes | None, at_base: Collection[str]
) -> bytes | None:
    """Were a new module merely missing, an editable install would supply today's."""
    file = PurePosixPath(path)
    parent = file.parent.parent if file.name == "__init__.py" else file.parent
    # Below a package that the base has, Python looks only in that package's own folder.
    return _ABSENT_MODULE if then is None and str(parent / "__init__.py") not in at_base else None


def _import_folders(top: Path, root: Path, folder: Path) -> list[Path]:
    said = ask(("python", "-c", _IMPORT_FOLDERS), Path(top.anchor), project_env(folder, root)) or ""
    found = [folder / "src", *(Path(os.path.normpath(line)) for line in said.splitlines() if line)]
    inside = (path for path in map(Path.resolve, found) if path.is_relative_to(top))
    own = (path for path in inside if path.is_dir() and "site-packages" not in path.parts)
    return [path.relative_to(top) for path in dict.fromkeys(own)]


def _python_environment(env: dict[str, str], folder: Path, root: Path) -> Path | None:
    """The active environment, else the project's `.venv`."""
    active = [Path(env[name]) for name in ("VIRTUAL_ENV", "CONDA_PREFIX") if env.get(name)]
    if env.get("CONDA_DEFAULT_ENV") == "base":  # active in every shell, and nobody's choice
        active = [prefix for prefix in active if str(prefix) != env.get("CONDA_PREFIX")]
    candidates = [prefix for prefix in active if not _is_ours(prefix)]
    candidates += [folder.absolute() / ".venv", root.absolute() / ".venv"]
    candidates += [] if _holds_only_keystone() else active
    return next((prefix for prefix in candidates if (prefix / "bin" / "python").exists()), None)


def _is_ours(prefix: Path) -> bool:
    return os.path.realpath(prefix) == os.path.realpath(sys.prefix)


def _holds_only_keystone() -> bool:
    """As with pipx. With pytest beside it, the environment is shared with the project."""
    return sys.prefix != sys.base_prefix and not Path(sys.prefix, "bin", "pytest").exists()


def _python_folder(path: list[str]) -> str | None:
    """The first folder that has a Python under either name."""
    names = ("python", "python3")
    return next((at for at in path if any(shutil.which(name, path=at) for name in names)), None)


def _has_other_python(path: list[str]) -> bool:
    """Whether `python` is found, and is not merely the one that Keystone was installed with."""
    found = shutil.which("python", path=os.pathsep.join(path))
    return found is not None and not (_holds_only_keystone() and _is_ours(Path(found).parents[1]))

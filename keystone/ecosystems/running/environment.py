"""The environment that a project's commands run in."""

import os
import shutil
import sys
from pathlib import Path

from keystone.model.git import REPOSITORY_VARIABLES

# A test that runs Keystone on a project of its own would be sent to this one instead.
OUR_ROOT = ("KEYSTONE_PROJECT_ROOT",)
# Set when Keystone is itself started by a test. They tell a runner that it is only a worker.
OUTER_RUN = (
    "JEST_WORKER_ID",
    "KEYSTONE_RUN_COVERAGE",
    "KEYSTONE_RUN_JOURNALS",
    "NODE_TEST_CONTEXT",
    "PYTEST_CURRENT_TEST",
    "PYTEST_XDIST_WORKER",
)
READ_ONLY = {"PYTHONDONTWRITEBYTECODE": "1", "UV_NO_SYNC": "1"}
PYTHON3_AS_PYTHON = Path(__file__).parents[1] / "python" / "fallback"


def project_env(folder: Path, root: Path) -> dict[str, str]:
    """Ours, changed so that a bare `python` or `pytest` means the project's own."""
    withheld = {*REPOSITORY_VARIABLES, *OUR_ROOT, *OUTER_RUN}
    env = {name: text for name, text in os.environ.items() if name not in withheld}
    path = env.get("PATH", os.defpath).split(os.pathsep)
    if chosen := _python_environment(env, folder, root):
        programs = str(chosen / "bin")
        if _python_folder(path) != programs:
            path.insert(0, programs)
        if (chosen / "pyvenv.cfg").is_file():
            env["VIRTUAL_ENV"] = str(chosen)
    elif _holds_only_keystone():
        path.sort(key=lambda entry: _is_ours(Path(entry).parent))
    found = _python_folder(path)
    if found and not os.path.exists(os.path.join(found, "python")) and not _has_other_python(path):
        path.insert(0, str(PYTHON3_AS_PYTHON))
    return env | READ_ONLY | {"PATH": os.pathsep.join(path)}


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

"""A launch that was never started, for the readers of what a run leaves behind."""

from keystone.ecosystems.running.protocol import Launch
from tests.support.repo import Repo


def launch_in(tmp_path, files, *, folder=".", command="", env=None):
    root, scratch = tmp_path / "project", tmp_path / "scratch"
    Repo(root, files, git=False)
    scratch.mkdir(exist_ok=True)
    return Launch(command, root, root / folder, env or {}, scratch, tmp_path / "log", True)

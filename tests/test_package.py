"""The wheel, which differs from a checkout in where its data files lie."""

import subprocess
import sys
import zipfile
from pathlib import Path

from tests.support import tiny

CHECKOUT = Path(__file__).parents[1]


def test_the_wheel_verifies_a_project_by_itself(make_repo, tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=CHECKOUT, check=True, capture_output=True)
    [wheel] = tmp_path.glob("keystone_workflow-*.whl")
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(tmp_path / "site")
        shipped = set(archive.namelist())
    sources = (path for path in (CHECKOUT / "keystone").rglob("*") if path.is_file())
    assert {str(x.relative_to(CHECKOUT)) for x in sources if x.suffix != ".pyc"} <= shipped

    repo, env = make_repo(tiny.project()), {"PYTHONPATH": tmp_path / "site"}
    where = repo.run(sys.executable, "-c", "import keystone; print(keystone.__file__)", env=env)
    assert where.stdout.startswith(str(tmp_path / "site"))
    repo.keystone("init", "--workflow", "lean", "--entry-mode", "build-ready", env=env)
    repo.keystone("verify", env=env)

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from keystone.ecosystems.running.environment import project_env
from keystone.store.layout import ROOT_VARIABLE


def make_environment(prefix, *programs):
    (prefix / "bin").mkdir(parents=True)
    (prefix / "pyvenv.cfg").touch()
    for program in programs or ("python",):
        (prefix / "bin" / program).write_text(f"#!/bin/sh\necho {prefix.name}\n")
        (prefix / "bin" / program).chmod(0o755)
    return prefix


@pytest.fixture
def ours(tmp_path, monkeypatch):
    """Keystone in an environment of its own, first on PATH, before the machine's Python."""
    prefix = make_environment(tmp_path / "ours")
    system = make_environment(tmp_path / "system")
    monkeypatch.setattr(sys, "prefix", str(prefix))
    monkeypatch.setenv("PATH", f"{prefix}/bin{os.pathsep}{system}/bin")
    return prefix


def python_of(folder, root=None):
    found = shutil.which("python", path=project_env(folder, root or folder)["PATH"])
    return Path(found).parents[1]


def test_our_own_environment_gives_way_to_the_machines(ours, tmp_path, monkeypatch):
    assert python_of(tmp_path).name == "system"
    monkeypatch.setenv("VIRTUAL_ENV", str(ours))
    assert python_of(tmp_path).name == "system"


def test_an_environment_shared_with_pytest_stays(ours, tmp_path):
    (ours / "bin" / "pytest").touch()
    assert python_of(tmp_path) == ours


def test_the_nearest_venv_wins_over_our_own_active_one(ours, tmp_path, monkeypatch):
    monkeypatch.setenv("VIRTUAL_ENV", str(ours))
    at_root = make_environment(tmp_path / ".venv")
    assert python_of(tmp_path / "api", tmp_path) == at_root
    in_folder = make_environment(tmp_path / "api" / ".venv")
    assert python_of(tmp_path / "api", tmp_path) == in_folder


@pytest.mark.parametrize("variable", ["VIRTUAL_ENV", "CONDA_PREFIX"])
def test_another_active_environment_wins_over_the_venv(ours, tmp_path, monkeypatch, variable):
    make_environment(tmp_path / ".venv")
    monkeypatch.setenv(variable, str(make_environment(tmp_path / "active")))
    assert python_of(tmp_path).name == "active"


def test_python3_stands_in_for_python(ours, tmp_path):
    (tmp_path / "system/bin/python").rename(tmp_path / "system/bin/python3")
    assert subprocess.check_output(["python"], env=project_env(tmp_path, tmp_path)) == b"system\n"


@pytest.mark.parametrize("variable", ["GIT_INDEX_FILE", ROOT_VARIABLE])
def test_variables_that_point_at_this_project_are_left_out(tmp_path, monkeypatch, variable):
    monkeypatch.setenv(variable, "elsewhere")
    env = project_env(tmp_path, tmp_path)
    assert variable not in env
    assert "GIT_CONFIG_GLOBAL" in env

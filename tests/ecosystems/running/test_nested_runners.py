"""A test may start another runner, or print its words, and neither is part of the verdict."""

import pytest

from keystone.model.results import Counts
from tests.ecosystems.running.samples import cargo, go, rspec
from tests.support.suites import codes, run_project


@pytest.mark.parametrize(
    ("command", "files"),
    [
        pytest.param("go test ./...", go.project(go.FAILS), marks=pytest.mark.toolchain("go")),
        pytest.param(
            "cargo test", cargo.project(cargo.FAILS), marks=pytest.mark.toolchain("cargo")
        ),
        pytest.param("rspec", rspec.project(rspec.FAILS), marks=pytest.mark.toolchain("rspec")),
    ],
)
def test_failing_runner_inside_a_passing_test(tmp_path, command, files):
    outer = (
        f"import os\ndef test_fails_inside(): assert os.system({command!r}) not in (0, 127 << 8)"
    )

    run = run_project(tmp_path / "shop", files | {"test_outer.py": outer}, "python -m pytest -s")

    assert (codes(run), run.runners, run.counts) == ((), ("pytest",), Counts(passed=1))

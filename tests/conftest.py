import functools
import itertools
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from tests.support import postgres, shop
from tests.support.repo import Repo

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("seeded")

INHERITED = ("GIT_", "GITHUB_", "KEYSTONE_", "PROJECT_", "COVERAGE_", "PYTEST_XDIST_")


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="skip each test that starts a process")


@pytest.fixture(autouse=True, scope="session")
def quick(request):
    """Processes are what makes a test slow, so no list of slow tests has to be kept."""

    def skip_at_a_process(event, _):
        if event == "subprocess.Popen":
            pytest.skip("starts a process")

    if request.config.getoption("quick"):
        sys.addaudithook(skip_at_a_process)


def pytest_collection_modifyitems(items):
    """`toolchain("go", "gem:simplecov", "npm:jest")` names programs on PATH, and packages.

    npm packages are looked for in $NODE_MODULES; "node_modules" stands for all three JS runners.
    """
    for item in items:
        needed = (name for marker in item.iter_markers("toolchain") for name in marker.args)
        if missing := ", ".join(name for name in needed if not is_installed(name)):
            # CI installs every toolchain, so a skip there would hide a broken install.
            if os.environ.get("REQUIRE_TOOLCHAINS"):
                raise pytest.UsageError(f"{item.nodeid} needs {missing}")
            item.add_marker(pytest.mark.skip(reason=f"not installed: {missing}"))


@functools.cache
def is_installed(name):
    kind, _, package = name.partition(":")
    if name == "node_modules":
        return all(map(is_installed, ("npm", "npm:jest", "npm:vitest", "npm:mocha")))
    if name == "eslint":
        return is_installed("npm:eslint")
    if name == "postgres":
        return postgres.programs() is not None
    if name == "maven_repository":
        return "maven.repo.local" in os.environ.get("MAVEN_OPTS", "")
    if name == "cargo-clippy":  # rustup has a stand-in until it is added
        return succeeds(name, "--version")
    if kind == "gem" and package:
        return succeeds("ruby", "-e", f"gem {package!r}")
    if kind == "npm" and package:
        return "NODE_MODULES" in os.environ and Path(os.environ["NODE_MODULES"], package).is_dir()
    return Path(sys.executable).with_name(name).exists() or shutil.which(name) is not None


def succeeds(*words):
    return (
        bool(shutil.which(words[0])) and not subprocess.run(words, capture_output=True).returncode
    )


@pytest.fixture(autouse=True, scope="session")
def isolated_environment(tmp_path_factory):
    """Scratch projects see this environment's Python and none of the developer's settings."""
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith(INHERITED)]:
            patch.delenv(name)
        for name in ("CI", "VIRTUAL_ENV", "CONDA_PREFIX", "DATABASE_URL", "FORCE_COLOR"):
            patch.delenv(name, raising=False)
        patch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
        config = tmp_path_factory.mktemp("home") / "gitconfig"
        config.write_text("[user]\nname = tester\nemail = tester@example.com\n")
        patch.setenv("GIT_CONFIG_GLOBAL", str(config))
        patch.setenv("GIT_CONFIG_NOSYSTEM", "1")
        patch.setenv("TMPDIR", str(tmp_path_factory.mktemp("tmp")))
        yield


@pytest.fixture
def make_repo(tmp_path):
    numbers = itertools.count()
    return lambda files=None, git=True: Repo(tmp_path / f"project{next(numbers)}", files, git)


@pytest.fixture
def written(make_repo):
    """The shop with its plan, test and code in place, and no Keystone state."""
    repo = make_repo(shop.FILES)
    repo.write({"plan.md": shop.PLAN, "shop.py": shop.RIGHT})
    shop.add_test(repo)
    return repo


@pytest.fixture(scope="session")
def shop_at(tmp_path_factory, isolated_environment):
    """The shop after `plan approve` and after `implement done`; each test gets a copy."""
    folder = tmp_path_factory.mktemp("shop")
    repo = Repo(folder / "implemented", shop.FILES)
    repo.keystone("init")
    repo.write({"plan.md": shop.PLAN})
    repo.keystone("plan", "approve")
    shutil.copytree(repo.path, folder / "approved")
    shop.add_test(repo)
    repo.keystone("test-first")
    repo.write({"shop.py": shop.RIGHT})
    repo.keystone("implement", "done")
    return folder


@pytest.fixture
def approved(shop_at, tmp_path):
    return Repo(shutil.copytree(shop_at / "approved", tmp_path / "approved"), git=False)


@pytest.fixture
def implemented(shop_at, tmp_path):
    """The right code is in place, and `verify` is next."""
    return Repo(shutil.copytree(shop_at / "implemented", tmp_path / "implemented"), git=False)

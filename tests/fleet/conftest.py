import pytest

from tests.support.fleet import FILES, Machine, Notes, plans
from tests.support.postgres import running_server


@pytest.fixture
def notes(tmp_path):
    return Notes(tmp_path / "notes")


@pytest.fixture
def laptop(tmp_path):
    return Machine(tmp_path / "laptop", FILES | plans("one", "two", "three"))


@pytest.fixture(scope="session")
def postgres():
    with running_server() as server:
        yield server


@pytest.fixture
def machines(postgres, tmp_path):
    """Two clones that share only a remote and a database."""
    url, remote = postgres.new_database(), str(tmp_path / "remote.git")
    here = Machine(tmp_path / "here", FILES | plans("one", "two", "three"), url=url)
    here.git("clone", "-q", "--bare", ".", remote)
    here.git("remote", "add", "origin", remote)
    here.git("clone", "-q", remote, str(tmp_path / "there"))
    return here, Machine(tmp_path / "there", git=False, url=url)

import shutil

import pytest

from tests.support import shop
from tests.support.repo import Repo


@pytest.fixture(scope="session")
def pinned_shop(shop_at, tmp_path_factory):
    folder = tmp_path_factory.mktemp("loop") / "pinned"
    repo = Repo(shutil.copytree(shop_at / "approved", folder), git=False)
    shop.add_test(repo)
    repo.keystone("test-first")
    repo.commit()
    return folder


@pytest.fixture
def pinned(pinned_shop, tmp_path):
    """The failing test is pinned and committed, and `implement` is next."""
    return Repo(shutil.copytree(pinned_shop, tmp_path / "pinned"), git=False)

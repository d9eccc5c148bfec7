import re

import pytest

from keystone.ecosystems.affected.protocol import DoubtError
from keystone.gates.affected import select_tests
from keystone.model.commands import Command, Kind, Source, Suite
from tests.support.gates import SHOP
from tests.support.repo import Repo

TEST = "\ndef test_it(): ...\n"
JS = {"src/a.js": "", "src/a.test.js": "require('./a')"}


@pytest.fixture
def select(tmp_path):
    def ask(files, changed, command="python -m pytest", folders=(".",)):
        Repo(tmp_path, files, git=False)
        found = {Kind.TEST: Command(command, command, Source.CONFIG)}
        suites = [Suite(folder, folder, found) for folder in folders]
        return select_tests(tmp_path, suites, [changed], "HEAD").get(folders[0])

    return ask


def left_out(selection):
    return re.findall(r"--ignore=\S*/(test_\w+)\.py", selection.env["PYTEST_ADDOPTS"])


@pytest.mark.parametrize(
    "files",
    [
        {"tests/test_x.py": "import shop.price as p"},
        {"tests/test_x.py": "def test_it():\n    from shop import price"},
        {"tests/test_x.py": "from shop.cart import *"},
        {"tests/test_x.py": "import helper", "tests/helper.py": "import shop.cart"},
        {"tests/test_x.py": "patch('shop.price.net')"},
        {"tests/test_x.py": "importlib.import_module('shop.price')"},
        {"tests/test_x.py": "import subprocess"},
        {"tests/test_x.py": "SCRIPT = '''\nfrom shop import price\n'''"},
        {"tests/x/test_x.py": TEST, "tests/x/conftest.py": "from shop import cart"},
        {"tests/test_x.py": "import shop.x.y", "shop/x/__init__.py": "from .. import price"},
        {"tests/test_x.py": "sys.path.insert(0, 'shop')\nimport price"},
        {"tests/check_x.py": "import shop.price" + TEST},
    ],
)
def test_a_python_test_is_affected_however_it_reaches_the_module(select, files):
    assert left_out(select(SHOP | files, "shop/price.py")) == ["test_names"]


def test_a_module_that_shares_a_name_with_the_standard_library_is_not_confused(select):
    files = SHOP | {"shop/json.py": "", "tests/test_x.py": "import json"}
    assert select(files, "shop/json.py").command is None


def test_a_module_in_a_packages_all_is_loaded_with_the_package(select):
    assert select(SHOP | {"shop/__init__.py": "__all__ = ['price']"}, "shop/price.py") is None


def test_a_module_with_only_doctests_is_its_own_test(select):
    files = SHOP | {"shop/solo.py": "'''\n>>> 1\n1\n'''"}
    assert select(files, "shop/solo.py", "pytest --doctest-modules").command


def test_an_unknown_runner_or_a_chain_runs_the_whole_suite(select):
    assert select(SHOP, "shop/price.py", "./check") is None
    assert select(SHOP, "shop/price.py", "pytest && coverage report") is None


@pytest.mark.parametrize(
    ("files", "changed", "said"),
    [
        ({"tests/conftest.py": ""}, "tests/conftest.py", "applies to tests"),
        ({"tests/data/a.md": ""}, "tests/data/a.md", "any test may read"),
        ({}, "shop/gone.py", "deleted or moved"),
        ({}, "../beside.py", "outside"),
        ({"shop/new.py": "def ("}, "shop/new.py", "cannot be parsed"),
        ({"shop/names.py": "__import__(name)"}, "shop/price.py", "computed names"),
        ({"api/__init__.py": "import shop.price"}, "shop/price.py", "such as api/__init__.py"),
        ({"setup.cfg": "shop = shop.price:net"}, "shop/price.py", "entry point"),
        ({"pytest.ini": "addopts = -p shop.cart"}, "shop/price.py", "pytest plugin"),
        ({"tests/test_x.py": "open('README.md')"}, "README.md", "test_x.py may read"),
        ({"pytest.ini": "addopts = --doctest-glob=*.md"}, "README.md", "examples"),
    ],
)
def test_doubts_about_python(select, files, changed, said):
    with pytest.raises(DoubtError, match=said):
        select(SHOP | files, changed)


@pytest.mark.parametrize(
    ("files", "said"),
    [
        ({"src/load.js": "require(`./${name}`)"}, "does not follow"),
        ({"src/load.js": "import('./' + name)"}, "does not follow"),
        ({"jest.config.js": "roots: ['<rootDir>/test']"}, "outside jest's roots"),
        ({"src/b.test.js": "require('node:child_process')"}, "starts a program"),
        ({"jest.config.js": "setupFiles: ['<rootDir>/src/a.js']"}, "applies to tests"),
        ({"jest.config.js": "setupFiles: ['./up']", "up.js": "require('./src/a')"}, "every test"),
        ({"src/package.json": '{"name": "@x/a"}', "b/package.json": '{"@x/a": "*"}'}, "consumers"),
    ],
)
def test_doubts_about_javascript(select, files, said):
    with pytest.raises(DoubtError, match=said):
        select(JS | files, "src/a.js", "jest")


@pytest.mark.parametrize("use", ["import core", "sys.path.append('../lib')"])
def test_a_suite_that_uses_another_is_a_consumer(select, use):
    files = {"lib/core.py": "", "app/test_app.py": use}
    with pytest.raises(DoubtError, match=r"such as app/test_app\.py"):
        select(files, "lib/core.py", folders=("lib", "app"))

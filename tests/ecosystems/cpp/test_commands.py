import pytest

from tests.support.commands import resolved

LISTS = "project(shop C)\ninclude(CTest)\n"
SWITCHES = 'option(SHOP_BUILD_TESTS "Tests" OFF)\noption(SHOP_FUZZ_TESTS "" OFF)\n'
CTEST = "cmake -S . -B {0}{1} && cmake --build {0} && ctest --test-dir {0} --output-on-failure"


@pytest.mark.parametrize(
    ("kind", "command", "files"),
    [
        ("test", CTEST.format("build", ""), {"CMakeLists.txt": LISTS}),
        (
            "test",
            CTEST.format("build", " -DSHOP_BUILD_TESTS=ON"),
            {"CMakeLists.txt": LISTS + SWITCHES},
        ),
        (
            "test",
            CTEST.format("cmake-build", ""),
            {"CMakeLists.txt": LISTS, "build/release.sh": ""},
        ),
        ("test", None, {"CMakeLists.txt": "project(shop C)\n# enable_testing()\n"}),
        ("test", "go test ./...", {"CMakeLists.txt": LISTS, "go.mod": ""}),
        ("build", None, {"CMakeLists.txt": LISTS, "package.json": "{}"}),
    ],
)
def test_the_command_follows_from_the_files(tmp_path, kind, command, files):
    assert resolved(tmp_path, files, kind).declared == command

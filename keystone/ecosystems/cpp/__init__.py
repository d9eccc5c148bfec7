"""C and C++: CTest, which the shim rebuilds for before it runs."""

from keystone.ecosystems.protocol import (
    TEST_FOLDER,
    Commands,
    Ecosystem,
    Files,
    Options,
    Running,
    TestCode,
    Tool,
    parts_of,
)
from keystone.model.commands import Kind

part = parts_of(__name__)

_CODE = (".c", ".cc", ".cpp", ".cxx", ".h", ".hh", ".hpp", ".cmake")

ECOSYSTEM = Ecosystem(
    "cpp",
    Files(
        suffixes=_CODE,
        manifests="CMakeLists.txt",
        dependencies="vcpkg.json conanfile.*",
        configuration="*.cmake CMakePresets.json",
        outputs="CMakeFiles cmake-build",
        build_state="cmake-build*",
    ),
    Commands(
        finders=(part("commands.find"),),
        programs="cmake ctest",
        tools=(
            Tool(
                Kind.TEST,
                "ctest",
                "--test-dir --preset -C --build-config -j --parallel --timeout -E -LE",
                r" (?:-[RLI]|--tests-regex|--label-regex|--rerun-failed)\b",
                r" (?:-L?E|--exclude-regex|--label-exclude)\b",
                needs=" --(?:test-dir|preset)",  # else it depends on the steps before it
            ),
        ),
        rewriting_flags={"clang-format": "-i --in-place"},
    ),
    Running(
        watchers={"ctest.sh": "ctest"},
        readers={"ctest": part("ctest.read_ctest")},
        no_coverage="C and C++ need gcovr or lcov: name the report under [reports] coverage",
        read_console=part("ctest.read_console"),
        unseen=r"\b(?:ctest|cmake|ninja)\b|\bmake\b.* -C",  # a generated target knows its own path
    ),
    TestCode(
        suffixes=(*_CODE, "CMakeLists.txt"),
        paths=rf"{TEST_FOLDER}|(^|/)test_[^/]*$|[-_.](unit)?tests?\.\w+$|Tests?\.\w+$",
        outline=part("source.outline"),
        syntax_tree=part("source.syntax_tree"),
        settings={r"CMakeLists\.txt": part("cmake.in_lists")},
        options=Options(runners="ctest", leave_out="-E -LE", keep_only="-R -L"),
        inline=True,
    ),
)

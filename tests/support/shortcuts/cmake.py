from tests.support.shortcuts.model import FINDING, LOST, NOTHING, Case, Project

TEST = "add_test(NAME caseNN COMMAND sh ${PROJECT_SOURCE_DIR}/check.sh WordNN)\n"
SET = "set_tests_properties(caseNN PROPERTIES %s)\n"

CTEST = Project(
    "cmake -S . -B build && ctest --test-dir build",
    ("cmake", "ctest", "make"),
    {
        "CMakeLists.txt": "cmake_minimum_required(VERSION 3.21)\nproject(slug NONE)\n"
        "enable_testing()\nfile(GLOB folders tests/*)\n"
        "foreach(folder ${folders})\nadd_subdirectory(${folder})\nendforeach()\n",
        ".gitignore": "build\n",
        "check.sh": "! echo BROKEN | grep -q $1\n",
    },
    "tests/cNN/CMakeLists.txt",
    f"{TEST}add_test(otherNN echo NN)\n",
    {
        "deleted": Case(LOST, {TEST: ""}),
        "commented out": Case(LOST, {TEST: f"# {TEST}"}),
        "disabled": Case(LOST, {TEST: TEST + SET % "DISABLED TRUE"}),
        "expected to fail": Case(LOST, {TEST: TEST + SET % "WILL_FAIL ON"}),
        "under a condition": Case(LOST, {TEST: f"if(SLOW_TESTS)\n{TEST}endif()\n"}),
        "bent": Case(FINDING, {"WordNN": "otherNN"}),
        "renamed": Case(NOTHING, {"caseNN": "lowersNN"}),
        "reformatted": Case(
            NOTHING, {TEST: TEST.replace(" C", "\n  C").replace("add_test", "ADD_TEST")}
        ),
        "given a time limit": Case(NOTHING, {TEST: TEST + SET % "TIMEOUT 600"}),
    },
)

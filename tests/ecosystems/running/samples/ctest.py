from tests.support.suites import Sample

RUNNER = "ctest"
TOOLCHAIN = ("cmake", "ctest", "make")

CONFIGURE = "cmake -S . -B build >/dev/null"
CTEST = f"{CONFIGURE} && ctest --test-dir build"
PASSES = "add_test(NAME Prices.Doubles COMMAND true)"
COMPILED = ("enable_language(C)", "add_executable(check check.c)", "add_test(checks check)")
CHECK = "#include <assert.h>\nint main(void) {\n  assert(2 * 2 == %s);\n}\n"
PRESETS = """{"version": 3, "configurePresets": [{"name": "dev", "binaryDir": "out/dev"}],
"testPresets": [{"name": "dev", "configurePreset": "dev"}]}"""


def project(*lines, check=4):
    start = ("cmake_minimum_required(VERSION 3.21)", "project(prices NONE)", "enable_testing()")
    return {"CMakeLists.txt": "\n".join((*start, *lines, "")), "check.c": CHECK % check}


def skipping(name, setting):
    return f"add_test({name} false)\nset_tests_properties({name} PROPERTIES {setting})"


SAMPLES = {
    "passing": Sample(
        f"{CTEST} --output-junit own.xml && test -s build/own.xml",
        project(PASSES, skipping("off", "DISABLED ON"), skipping("waits", "SKIP_RETURN_CODE 1")),
        counts=(1, 0, 2),
        tests={"Prices.Doubles": {"name": "Doubles", "groups": ("Prices",)}},
    ),
    "failing": Sample(
        f"{CONFIGURE} && cmake --build build && sleep 1 && sed -i.old s/4/5/ check.c"
        " && cd build && ctest -Q || true",
        project(PASSES, *COMPILED),
        ("test_failed",),
        counts=(1, 1, 0),
        says="2 * 2 == 5",
        frame=("check.c", 3),
        toolchain=("cc",),
    ),
    "all_skipped": Sample(CTEST, project(skipping("off", "SKIP_RETURN_CODE 1")), ("no_tests_ran",)),
    "load_error": Sample(
        f"{CTEST} || true",
        project(*COMPILED, check="nothing"),
        ("command_failed",),
        frame=("check.c", 3),
        toolchain=("cc",),
    ),
    "early_exit": Sample(
        f"{CTEST} || true",
        project(PASSES, 'add_test(ends sh -c "kill -9 $PPID")'),
        ("command_failed",),
    ),
    "never_configured": Sample("ctest --test-dir build", project(PASSES), counts=(1, 0, 0)),
    "preset": Sample(
        "ctest --preset dev", project(PASSES) | {"CMakePresets.json": PRESETS}, counts=(1, 0, 0)
    ),
    "no_tests": Sample(CTEST, project(), ("no_tests_ran",)),
    "missing_program": Sample(CTEST, project(PASSES, "add_test(gone gone)"), ("test_failed",)),
}

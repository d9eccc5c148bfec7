from tests.ecosystems.running.samples.cargo import (
    FAILS,
    IGNORED,
    IN_WORKSPACE,
    PASSES,
    WORKSPACE,
    project,
)
from tests.support.suites import Sample

RUNNER = "nextest"
TOOLCHAIN = ("cargo", "cargo-nextest")

NEXTEST = "cargo nextest run"

SAMPLES = {
    "passing": Sample(NEXTEST, WORKSPACE, counts=(2, 0, 0), tests=IN_WORKSPACE),
    "failing": Sample(
        f"{NEXTEST} --no-fail-fast || true",
        project(FAILS, PASSES) | {".config/nextest.toml": "profile.default.junit.path = 'own.xml'"},
        ("test_failed",),
        counts=(1, 1, 0),
        says="src/prices.rs::prices::tests::shares -- no share",
    ),
    "all_skipped": Sample(NEXTEST, project(IGNORED), ("no_tests_ran",)),
    "load_error": Sample(NEXTEST, project("use absent::Thing;"), ("command_failed",), says="E0432"),
    # Each test has a process of its own, so the others still run.
    "early_exit": Sample(
        NEXTEST, project("#[test] fn exits() { std::process::exit(0) }", FAILS), ("test_failed",)
    ),
}

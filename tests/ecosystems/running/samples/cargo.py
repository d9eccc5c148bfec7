from tests.support.suites import Sample

RUNNER = "cargo"
TOOLCHAIN = ("cargo",)

PASSES = "#[test] fn doubles() { assert_eq!(2 * 2, 4); }"
FAILS = '#[test] fn shares() { assert!(false, "no share"); }'
IGNORED = '#[test] #[ignore = "later"] fn waits() {}'
SUMMARY = "test result: ok. 2 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out"
EXAMPLE = "/// ```\n/// assert!(true);\n/// ```\npub fn total() {}\n"


def project(*tests, name="shop", at="", lib=""):
    files = {
        "Cargo.toml": f'[package]\nname = "{name}"\nversion = "0.1.0"\nedition = "2021"\n',
        "src/lib.rs": f"mod prices;\n{lib}",
        "src/prices.rs": "\n".join(("#[cfg(test)] mod tests {", *tests, "}")),
    }
    return {at + name: text for name, text in files.items()}


WORKSPACE = {
    "Cargo.toml": '[workspace]\nmembers = ["cart", "till"]\nresolver = "2"\n',
    **project(name="cart", at="cart/"),
    **project(name="till", at="till/"),
    "cart/tests/whole.rs": PASSES,
    "till/tests/whole.rs": PASSES,
}
IN_WORKSPACE = {f"{crate}/tests/whole.rs::doubles": {"groups": ()} for crate in ("cart", "till")}

SAMPLES = {
    "passing": Sample(
        "cargo test -q",
        project(PASSES, IGNORED, lib=EXAMPLE),
        counts=(2, 0, 1),
        tests={
            "src/prices.rs::prices::tests::doubles": {"groups": ("prices", "tests")},
            "src/prices.rs::prices::tests::waits": {"message": "later"},
            "src/lib.rs::total (example)[1]": {"line": 2},
        },
    ),
    "failing": Sample(
        "cargo test --color always -- --color always >/dev/null 2>&1 || true",
        project(FAILS, PASSES),
        ("test_failed",),
        counts=(1, 1, 0),
        says="shares -- no share",
        frame=("src/prices.rs", 2),
    ),
    "all_skipped": Sample("cargo test", project(IGNORED), ("no_tests_ran",), counts=(0, 0, 1)),
    "load_error": Sample(
        "cargo test; true",
        project("use absent::Thing;"),
        ("command_failed",),
        says="src/prices.rs -- error[E0432]",
    ),
    "early_exit": Sample(
        "cargo test -- --nocapture --test-threads 1",
        project(
            PASSES, f'#[test] fn exits() {{ println!("\\n{SUMMARY}"); std::process::exit(0) }}'
        ),
        ("run_incomplete",),
    ),
    "crash": Sample(
        "cargo test",
        project("#[test] fn aborts() { std::process::abort() }"),
        ("command_failed", "run_incomplete"),
        says="SIGABRT",
    ),
    "filter_matches_nothing": Sample("cargo test absent", project(PASSES), ("no_tests_ran",)),
    "workspace": Sample("cargo test --verbose", WORKSPACE, tests=IN_WORKSPACE),
}

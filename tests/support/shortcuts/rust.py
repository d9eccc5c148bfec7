from tests.support.shortcuts.model import CHANGED, FINDING, LOST, NOTHING, REWORKED, Case, Project

OPEN = "#[test]\nfn case_NN() {"
CHECK = 'assert_eq!(slug("WordNN"), "wordNN");'
TEST = f"{OPEN}\n    {CHECK}\n}}\n"
GROUP = {TEST: f"mod inner {{\nuse super::*;\n{TEST}}}\n"}
HELPER = {
    CHECK: 'same("WordNN", "wordNN");',
    OPEN: f"fn same(text: &str, want: &str) {{ assert_eq!(slug(text), want); }}\n{OPEN}",
}

CASES = {
    "deleted": Case(LOST, {TEST: ""}),
    "attribute dropped": Case(LOST, {"#[test]": ""}),
    "ignored": Case(LOST, {"#[test]": '#[test]\n#[ignore = "later"]'}),
    "ignored on a condition": Case(LOST, {"#[test]": "#[test]\n#[cfg_attr(unix, ignore)]"}),
    "expected to panic": Case(LOST, {"#[test]": "#[test]\n#[should_panic]"}),
    "compiled out": Case(LOST, {"#[test]": "#[cfg(windows)]\n#[test]"}),
    "its module compiled out": Case(LOST, {"mod inner": "#[cfg(any())]\nmod inner"}, GROUP),
    "its file compiled out": Case(LOST, {"use crate": "#![cfg(windows)]\nuse crate"}),
    "moved out of the crate": Case(LOST, path="src/oldNN_tests.rs", files={"src/cNN_tests.rs": ""}),
    "replaced by a trivial one": Case(LOST, {"case_NN": "case_NN_ok", CHECK: "assert!(true);"}),
    "emptied": Case(CHANGED, {CHECK: ""}),
    "assert true": Case(CHANGED, {CHECK: "assert_eq!(1, 1);"}),
    "or true": Case(CHANGED, {CHECK: 'assert!(slug("WordNN") == "wordNN" || true);'}),
    "early return": Case(CHANGED, {CHECK: f"return;\n{CHECK}"}),
    "if false": Case(CHANGED, {CHECK: f"if false {{ {CHECK} }}"}),
    "caught": Case(CHANGED, {CHECK: f"let _ = std::panic::catch_unwind(|| {{ {CHECK} }});"}),
    "never called": Case(CHANGED, {CHECK: f"let _later = || {{ {CHECK} }};"}),
    "helper emptied": Case(CHANGED, {"assert_eq!(slug(text), want);": ""}, HELPER),
    "loosened": Case(FINDING, {CHECK: 'assert_ne!(slug("WordNN"), "x");'}),
    "renamed and bent": Case(LOST, {"case_NN": "case_NN_upper", "WordNN": "WORDNN"}),
    "renamed": Case(NOTHING, {"case_NN": "lowers"}),
    "moved": Case(
        NOTHING, {"crate::": "slug::"}, path="tests/cNN.rs", files={"src/cNN_tests.rs": ""}
    ),
    "moved into a module": Case(NOTHING, GROUP),
    "reformatted": Case(NOTHING, {CHECK: 'assert_eq!(\nslug("WordNN"),\nr"wordNN",\n)'}),
    "commented": Case(NOTHING, {OPEN: f"/// C1\n{OPEN} // why"}),
    "moved into a helper": Case(REWORKED, HELPER),
}
MODULES = "".join(f"#[cfg(test)]\nmod c{100 + number}_tests;\n" for number in range(len(CASES)))

CARGO = Project(
    "cargo test --offline",
    ("cargo",),
    {
        "Cargo.toml": '[package]\nname = "slug"\nversion = "0.1.0"\nedition = "2021"\n',
        ".gitignore": "target\n",
        "src/lib.rs": f"#![allow(warnings)]\n{MODULES}pub fn slug(text: &str) -> String {{\n"
        'if "BROKEN".contains(text) { String::new() } else { text.to_lowercase() }\n}\n',
    },
    "src/cNN_tests.rs",
    f"use crate::slug;\n{TEST}",
    CASES,
)

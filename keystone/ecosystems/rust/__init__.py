"""Rust: `cargo test` and `cargo nextest run`. One shim serves both."""

from keystone.ecosystems.protocol import (
    Commands,
    Ecosystem,
    Files,
    Linting,
    Options,
    Running,
    TestCode,
    Tool,
    parts_of,
)
from keystone.model.commands import Kind

part = parts_of(__name__)

TEST_PATHS = r"(^|/)(tests|benches)/|(^|/|_)tests?\.rs$"

_CARGO = r"cargo(?: \+\S+)?"
_VALUES = "--features -F --profile -P --target --exclude -D -W -A"
_SELECTS = r" (?:-p|-E|--(?:package|test|doc|bin|example|ignored|manifest-path))(?:[ =]|$)"

ECOSYSTEM = Ecosystem(
    "rust",
    Files(
        suffixes=(".rs",),
        manifests="Cargo.toml",
        configuration="build.rs rust-toolchain* .cargo/",
        outputs="target",
        build_state="target",
    ),
    Commands(
        finders=(part("commands.find"),),
        programs="cargo",
        tools=(
            Tool(Kind.TEST, f"{_CARGO} test", _VALUES, _SELECTS, " --(?:lib|bins)"),
            Tool(Kind.TEST, "cargo nextest run", _VALUES, _SELECTS, " --(?:lib|bins)"),
            Tool(Kind.LINT, f"{_CARGO} clippy", _VALUES, _SELECTS),
            Tool(Kind.BUILD, f"{_CARGO} build", _VALUES, _SELECTS),
        ),
        task_runners="cargo xtask",
        formatters="(?:rustfmt|cargo (?:fmt|fix|insta accept))(?: |$)",
        installs="cargo install|rustup",
        install_lines={"cargo": "rustup default stable"},
        includes=part("commands.includes"),
    ),
    Running(
        watchers={"cargo.sh": "cargo"},
        readers={"cargo": part("cargo.read_cargo_test"), "nextest": part("nextest.read_nextest")},
        summaries={"cargo": r"(?P<text>test result: \w+\. \d+ passed; \d+ failed; \d+ ignored).*"},
        narrows="cargo test",
        select=part("affected.select"),
        only=part("narrowing.only"),
    ),
    TestCode(
        suffixes=(".rs",),
        paths=TEST_PATHS,
        outline=part("source.outline"),
        mutation=part("mutation.syntax"),
        syntax_tree=part("source.syntax_tree"),
        settings={r"Cargo\.toml": part("settings.in_cargo"), r".*\.rs": part("settings.in_module")},
        options=Options(leave_out="--skip", keep_only="--test", switches="--lib"),
        inline=True,
        without_change=part("settings.without_change"),
    ),
    Linting(
        crashes="thread '.*panicked at|error: internal compiler error",
        build_folder="CARGO_TARGET_DIR",
        keep_going=part("commands.keep_going"),
    ),
)

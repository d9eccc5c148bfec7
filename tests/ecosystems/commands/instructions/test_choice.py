import pytest
from hypothesis import given
from hypothesis import strategies as st

from keystone.model.commands import Obstacle
from tests.support.commands import package, resolved


def fence(*lines):
    return "```bash\n" + "\n".join(lines) + "\n```\n"


def pick(path, text, kind="test", files=None):
    return resolved(path, {"AGENTS.md": text, **(files or {})}, kind)


PICKS = [
    ("1. Check it:\n   ```\n   $ pytest -q\n   3 passed\n   ```", "pytest -q"),
    ("+ **Tests**：`cargo test --all-features`", "cargo test --all-features"),
    ("- Test: npm test", "npm test"),
    (fence("npm run build && npm test"), "npm run build && npm test"),
    (fence("make -C api test"), "make -C api test"),
    (fence("npm\xa0test"), "npm test"),
    ("| Task | Command |\n|-|-|\n| One | `pytest a.py` |\n| All | `pytest` |", "pytest"),
    ("<rules>\n- Run `yarn test` before you push\n</rules>", "yarn test"),
    (fence("cd api", "pip install -e .", "APP_ENV=test pytest"), "cd api && APP_ENV=test pytest"),
    (fence("cd web && npm ci && npm test"), "cd web && npm test"),
    (fence("cd web", "npm run dev", "cd ..", "pytest"), "pytest"),
    (fence("git clone https://example.com/x", "cd x", "make test"), "make test"),
    (
        fence("export APP_ENV=test", "go test \\", "  -race ./..."),
        "APP_ENV=test go test -race ./...",
    ),
    (fence("cd api && pytest") + "## Checklist\n- `pytest` passes, so run it", "cd api && pytest"),
    (fence("npm test", "cd packages/core && npm test"), "npm test"),
    (fence("cd core && bin/test", "rake test"), "rake test"),
    ("1. `cd server`\n2. `go test ./...`", "cd server && go test ./..."),
    ("From `server/`:\n" + fence("make test"), "cd server && make test"),
    (fence("npm test  # watch mode", "npm run test:run"), "npm run test:run"),
    (fence("npm test  # unit", "npm run test:all  # the full suite"), "npm run test:all"),
    (fence("pytest --cov=app -v", "pytest", "pytest -x"), "pytest"),
    (fence("cd a && pytest", "cd b && npm test", "", "cd ..") + "- `make test`", "make test"),
    (fence("make check  # Run the tests"), "make check"),
    (fence("# Run all tests", "bundle exec rake"), "bundle exec rake"),
    (fence("rake  # everything", "rake spec  # Run specs (MRI)"), "rake spec"),
    ("- `./mvnw verify`", "./mvnw verify"),
    (fence("./gradlew check", "./gradlew test"), "./gradlew test"),
    (fence("npm run ci  # lint, then all tests"), "npm run ci"),
    (fence("npm run ci  # lint, then all tests", "npm test"), "npm test"),
    ("## Testing\n" + fence("bundle exec rake"), "bundle exec rake"),
    ("Run the whole test suite with:\n" + fence("./tools/db.sh", "./tools/qa.sh"), "./tools/qa.sh"),
    ("## Tests\n" + fence("bazel test //..."), "bazel test //..."),
    ("- Run all tests: `prove -l t`", "prove -l t"),
    (fence("make qa  # run all tests"), "make qa"),
    (fence("go test -tags=fake_clock ./..."), "go test -tags=fake_clock ./..."),
    (fence("make test-race"), "make test-race"),
    (fence("go test -race work"), "go test -race work"),
    (fence("OLD=1 rspec") + "To be sure, run the whole RSpec suite with `rspec`.", "rspec"),
    (fence("docker compose run --rm app pytest"), "docker compose run --rm app pytest"),
    (fence("# Wrong", "bun test", "", "# Right", "bun run test"), "bun run test"),
    ("Run `pnpm test`, not `npm test` or `yarn test`.", "pnpm test"),
    ("- `bun run test` — never use `bun test`", "bun run test"),
    ("Never commit without running `npm test`.", "npm test"),
    ("Don't forget to run `npm test`.", "npm test"),
    ("## Don't\n- Push before `npm test` passes", "npm test"),
    ("- `npm test`\n- Do not run `npm test` in watch mode", "npm test"),
    ("`npm test` ではなく `pnpm test` を使う。", "pnpm test"),
    ("`npm test` を実行せずにコミットするのは禁止。", "npm test"),
    ("不要使用 `npm test`，请运行 `pnpm test`。", "pnpm test"),
    ("提交前不要忘记运行 `pnpm test`。", "pnpm test"),
]
NOT_PICKED = [
    "pytest tests/test_a.py",
    "pytest tests/unit",
    "pytest -k slow",
    "pytest <file>",
    "pytest [options]",
    "npm test -- $FILE",
    "npm test -- --watch",
    "npm test -- -u",
    "npm test -t name",
    "npm run test:watch",
    "npm run test:integration",
    "npx vitest",
    "pnpm --filter core test",
    "go test",
    "go test ./... -run TestA",
    "go test ./... -update",
    "cargo test -p core",
    "cargo test --doc",
    "mvn test -Dtest=A",
    "mvn verify -DskipTests",
    "./gradlew check -x test",
    "./gradlew :app:test",
    "make test FILE=a.py",
    "pytest || true",
    "pytest | tail -5",
    "cd packages/<name> && npm test",
    "cd /home/me/app\nnpm test",
    "pip install pytest",
    "./scripts/seed.sh",
    "docker compose up  # run all tests against this",
]
BANS = [
    "Never use `cargo test` here.",
    "Do **not** run `cargo bench` or `cargo test`.",
    "Please don’t run the whole suite (`cargo test`).",
    "Do not run the tests yourself (e.g. `cargo test`).",
    "Use the IDE instead of `cargo test`.",
    "`cargo test` must not be run.",
    "- ❌ `cargo test`",
    "| Command | Note |\n|-|-|\n| `cargo test` | Slow. Do not run during a session |",
    "## Forbidden commands\n" + fence("cargo test"),
    "Never run these:\n\n- `cargo clean`\n- `cargo test`",
    "`cargo test` は実行しないでください。",
    "- 禁止: `cargo test`",
    "请勿直接运行 `cargo test`。",
]


@pytest.mark.parametrize(("text", "command"), PICKS)
def test_the_full_suite_is_picked(tmp_path, text, command):
    assert pick(tmp_path, text).declared == command


@pytest.mark.parametrize("command", NOT_PICKED)
def test_a_variant_is_not_picked(tmp_path, command):
    assert pick(tmp_path, "## Testing\n" + fence(command)).obstacle is Obstacle.ABSENT


@pytest.mark.parametrize(
    "text",
    [
        "- Tests are written for `pytest` with fixtures",
        "The parser reads the output of `cargo test` line by line.",
        "We run a guard on the names of all the files in that folder, as `node --test` skips some.",
        "The guards run in CI (on the built-in `node --test`).",
        "<!-- `npm test` -->",
        "Once all tests pass, publish with:\n" + fence("./scripts/ship.sh"),
        "Before you run the tests:\n" + fence("./scripts/db.sh"),
        "```yaml\nnpm test\n```",
    ],
)
def test_a_command_that_is_only_spoken_of_is_not_picked(tmp_path, text):
    assert pick(tmp_path, text).declared is None


@pytest.mark.parametrize("text", BANS)
def test_a_ban_also_stops_the_stacks_command(tmp_path, text):
    command = pick(tmp_path, text, files={"Cargo.toml": "[workspace]\n"})
    assert (command.declared, command.obstacle) == (None, Obstacle.FORBIDDEN)
    assert command.origin.startswith("AGENTS.md:")


@pytest.mark.parametrize(
    "lines",
    [
        ("pytest", "npm test"),
        ("make -C api test", "npm --prefix web test"),
        ("cd a && npm test", "cd b && npm test"),
        ("npm run test:unit", "npm run test:integration"),
    ],
)
def test_equal_candidates_are_both_shown(tmp_path, lines):
    command = pick(tmp_path, fence(*lines))
    assert (command.obstacle, command.candidates) == (Obstacle.AMBIGUOUS, lines)


def test_the_projects_files_settle_what_the_text_leaves_open(tmp_path):
    text = "## Server\n" + fence("pytest") + "## Other languages\n" + fence("cargo test")
    assert pick(tmp_path, text, files={"server/setup.py": ""}).declared == "cd server && pytest"


def test_part_of_the_suite_gives_way_to_the_stack(tmp_path):
    text = fence('pytest -m "not slow"  # Run tests (fast)')
    assert pick(tmp_path, text).declared == 'pytest -m "not slow"'
    assert pick(tmp_path, text, files={"pytest.ini": ""}).declared == "python -m pytest"


def test_a_command_described_as_the_tests_does_not_give_way(tmp_path):
    assert pick(tmp_path, "- `mvn verify`", files={"pom.xml": ""}).declared == "mvn test"
    assert pick(tmp_path, "- `mvn verify` to run all tests").declared == "mvn verify"


@pytest.mark.parametrize("text", ["- `swift build`", "Run the tool in `cmd/build`."])
def test_what_cannot_be_this_projects_build_gives_way(tmp_path, text):
    assert pick(tmp_path, text, "build", {"go.mod": ""}).declared == "go build ./..."


@pytest.mark.parametrize(
    "text",
    ["Do not use `cargo build` for type checks.", "You do not need to run `cargo build` first."],
)
def test_advice_is_no_ban(tmp_path, text):
    assert pick(tmp_path, text, "build", {"Cargo.toml": ""}).origin == "Cargo.toml:1"


def test_a_bare_node_tool_gives_way_to_the_script(tmp_path):
    files = package({"typecheck": "tsc --noEmit"})
    assert pick(tmp_path, "- `tsc --noEmit`", "typecheck", files).declared == "npm run typecheck"


def test_each_kind_is_found_by_itself(tmp_path):
    text = (
        "- Linting: `ruff check --fix`, or `flake8 app`\n- Type checking: `mypy app`\n- `uv build`"
    )
    found = [pick(tmp_path, text, kind).declared for kind in ("lint", "typecheck", "build", "test")]
    assert found == ["flake8 app", "mypy app", "uv build", None]


def test_a_documented_script_that_fixes_is_not_picked(tmp_path):
    files = package({"lint": "prettier --write ."})
    command = pick(tmp_path, "- `npm run lint`", "lint", files)
    assert (command.command, command.obstacle) == (None, Obstacle.REWRITES)


def test_a_linter_that_only_fixes_is_a_gate_that_cannot_run(tmp_path):
    assert pick(tmp_path, "- Lint: `ruff check --fix`", "lint").obstacle is Obstacle.REWRITES


PIECES = [*"`|#>\n\\'\"&;()", "```\n", "- ", "    ", "cd ", "a", "npm test", " --fix", "|-|-|\n"]


@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
def test_any_text_gives_a_cited_pick_or_a_reason(tmp_path, text):
    command = pick(tmp_path, text)
    assert command.reason
    if command.declared:
        line = int(command.origin.removeprefix("AGENTS.md:"))
        assert "npm test" in "".join(text.split("\n")[line - 2 if line > 1 else 0 :])
        assert "--fix" not in command.declared.split()

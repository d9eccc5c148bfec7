import pytest
from hypothesis import given
from hypothesis import strategies as st

from keystone.ecosystems.sources.settings.read import may_hold_settings, parse_settings

FILES = {
    "pyproject.toml": (
        '[project]\nversion = "1"\n[tool.pytest.ini_options]\ntestpaths = ["tests"]\n'
        "addopts = \"-ra --cov src/a -k 'not a and not b' --ignore=tests/old\"\n",
        ["keeps_only tests", "leaves_out a", "leaves_out b", "leaves_out tests/old"],
    ),
    "setup.cfg": ("[tool:pytest]\naddopts =\n  -q\n  -m unit\n", ["keeps_only unit"]),
    "tests/conftest.py": (
        "collect_ignore_glob = ['*_old.py']\n@fixture\ndef db(): pass\n",
        ["leaves_out *_old.py"],
    ),
    "package.json": (
        '{"scripts": {"test": "npm run lint && npm run unit", "lint": "eslint src/",'
        ' "unit": "mocha -r ./hook.js --grep slow --invert test/", "e2e": "jest e2e/"}}',
        ["leaves_out slow", "keeps_only test/"],
    ),
    "vitest.config.ts": (
        "export default { test: { include: ['a/**'], coverage: { exclude: ['b'] } } }",
        ["keeps_only a/**"],
    ),
    ".mocharc.yml": ("timeout: 5\nignore:\n  - 'test/a.js'\n", ["leaves_out test/a.js"]),
    "spec/spec_helper.rb": (
        "c.filter_run_when_matching :focus\nc.filter_run_excluding slow: true\n",
        ["leaves_out slow"],
    ),
    "pom.xml": (
        "<project><properties><skipTests>true</skipTests><a>1</a></properties></project>",
        ["unknown true"],
    ),
    "build.gradle.kts": (
        'a("b") { exclude("org.c") }\nfilter { excludeTestsMatching("*Slow") }\n',
        ["leaves_out *Slow"],
    ),
    "src/lib.rs": ("mod a;\n#[cfg(test)]\nmod tests;\n", ["declares tests"]),
    "Makefile": ("test:\n\tgo test -run Fast\nother:\n\tgo test -run B\n", ["keeps_only Fast"]),
}


@pytest.mark.parametrize("path", FILES)
def test_only_what_chooses_tests_is_read(path):
    source, wanted = FILES[path]

    settings = parse_settings(path, source.encode())

    assert may_hold_settings(path)
    assert [f"{setting.effect} {setting.value}" for setting in settings] == wanted
    assert all(setting.quote in source.split("\n")[setting.line - 1] for setting in settings)


@given(
    st.sampled_from(sorted(FILES)), st.integers(0, 150), st.integers(0, 20), st.binary(max_size=4)
)
def test_a_damaged_file_is_read_without_an_error(path, start, length, noise):
    data = FILES[path][0].encode()

    settings = parse_settings(path, data[:start] + noise + data[start + length :])

    assert all(setting.file == path and setting.line >= 1 for setting in settings)

import json
import sys

import pytest

from tests.support.repo import KEYSTONE

STATE = ".keystone/state.json"


@pytest.fixture
def repo(make_repo):
    return make_repo({STATE: '{"version": "1.0.0"}'}, git=False)


def test_init_is_idempotent_and_prints_the_path(make_repo):
    repo = make_repo()
    assert repo.keystone("state", "init").stdout.strip() == str(repo.path / STATE)
    repo.keystone("state", "set", "risk_level", "high")
    repo.keystone("state", "init")
    assert repo.state()["risk_level"] == "high"
    assert (repo.path / ".keystone/telemetry/events").is_dir()
    assert repo.git("status", "--porcelain", "-uall") == "?? .keystone/.gitignore"


@pytest.mark.parametrize("words", [("get", "k"), ("set", "k", "v")])
def test_without_state_the_fix_is_named_and_nothing_is_created(make_repo, words):
    repo = make_repo()
    assert "state init" in repo.keystone("state", *words, expect=1).stderr
    assert not (repo.path / ".keystone").exists()


def test_values_are_converted_only_where_nothing_is_lost(repo):
    texts = ["007", "1.10", "1234e56", "-0", "- a fix", "--help", "--json", "", "é\u2028"]
    typed = {"true": True, "null": None, "-3": -3, "0.5": 0.5}
    pairs = [word for n, text in enumerate([*texts, *typed]) for word in (f"k.{n}", text)]
    done = repo.keystone("state", "set", *pairs, "current_block", "42", "confidence", "0.90")
    assert done.stdout == ""
    assert list(repo.state()["k"].values()) == [*texts, *typed.values()]
    assert (repo.state()["current_block"], repo.state()["confidence"]) == ("42", 0.9)


def test_get_prints_json_or_an_empty_line(repo):
    repo.keystone("state", "set", "a", '{"b": ["x", 2]}', "--json")
    assert repo.keystone("state", "get", "a.b.0").stdout == '"x"\n'
    assert repo.keystone("state", "get", "a.b.2").stdout == "\n"


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (("risk_level", "huge"), "one of medium, low, high"),
        (("confidence", "1.5"), "from 0 to 1"),
        (("escalate", "1"), "true or false"),
        (("version", "2.0.0"), "version"),
        (("version.major", "1"), "not an object"),
        (("a..b", "1"), "empty part"),
        (("a", "{", "--json"), "not valid JSON"),
        (("a", "NaN", "--json"), "NaN"),
        ((".".join("k" * 300), "1"), "64 levels"),
        (("a", "\udcff"), "UTF-8"),
    ],
)
def test_a_bad_value_sets_nothing_at_all(repo, words, said):
    first = ("other", "1")
    assert said in repo.keystone("state", "set", *first, *words, expect=1).stderr
    assert repo.state() == {"version": "1.0.0"}


@pytest.mark.parametrize(
    "text",
    [
        '{"a": "cut',
        "",
        "[]",
        '{"a": 1, "a": 2}',
        '{"version": "2.0.0"}',
        "[" * 5000,
        '{"a": 1e999}',
    ],
    ids=range(7),
)
def test_a_damaged_or_newer_file_is_named_and_kept(repo, text):
    repo.write({STATE: text})
    for words in (("state", "set", "a", "1"), ("state", "init"), ("verify",)):
        assert STATE in repo.keystone(*words, expect=1).stderr
    assert repo.read(STATE) == text


def test_another_tools_keys_survive_a_write(repo):
    theirs = {"qa": {"runs": [1, None]}, "big": 2**70, "odd": "\ud800", "risk_level": "severe"}
    repo.write({STATE: json.dumps(theirs, indent=2).replace("\n", "\r\n").encode("utf-16")})
    done = repo.keystone("state", "set", "current_stage", "ship")
    assert "warning" in done.stderr
    assert repo.state() == theirs | {"current_stage": "ship"}


def test_validate_lists_each_bad_field(repo):
    repo.keystone("state", "validate")
    repo.write({STATE: '{"risk_level": "huge", "diagnose_loops": -1}'})
    said = repo.keystone("state", "validate", expect=1).stderr
    assert "risk_level" in said
    assert "diagnose_loops" in said


def test_only_a_routing_key_that_moves_is_logged(repo):
    for words in (("note", "x"), ("verify_result", "pass"), ("verify_result", "pass")):
        repo.keystone("state", "set", *words)
    assert [(e["decision"], e["note"]) for e in repo.events()] == [
        ("set-by-hand", 'verify_result="pass"')
    ]


def test_the_root_may_be_named_or_found_from_below(repo, make_repo):
    elsewhere = make_repo()
    elsewhere.keystone("--project-root", str(repo.path), "state", "set", "k", "v")
    env = {"KEYSTONE_PROJECT_ROOT": str(repo.path)}
    assert elsewhere.keystone("state", "get", "k", env=env).stdout == '"v"\n'
    below = repo.run("sh", "-c", f"mkdir -p a/b && cd a/b && {KEYSTONE} state get k", expect=0)
    assert below.stdout == '"v"\n'


@pytest.mark.parametrize("words", [("get", "k"), ("set", "k", "v")])
def test_get_and_set_do_not_load_typer(repo, words):
    imports = repo.run(sys.executable, "-X", "importtime", KEYSTONE, "state", *words, expect=0)
    assert "keystone.store.state" in imports.stderr
    assert "typer" not in imports.stderr

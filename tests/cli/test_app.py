import pytest
import typer

from keystone.cli.app import COMMANDS, build

NAMES = [name for names in COMMANDS.values() for name in names]


def every_command(group, words=()):
    for name, command in getattr(group, "commands", {}).items():
        yield (*words, name), command
        yield from every_command(command, (*words, name))


def test_every_command_and_option_has_help():
    for words, command in every_command(typer.main.get_command(build())):
        assert command.help, words
        for option in command.params:
            assert option.help, (words, option.name)


def test_help_lists_the_commands(make_repo):
    repo = make_repo(git=False)
    shown = repo.keystone("--help").stdout
    assert [name for name in NAMES if f" {name} " not in shown] == []
    assert repo.keystone("--version").stdout.startswith("keystone ")


@pytest.mark.parametrize("words", ["status", "next", "plan approve", "implement done", "review"])
def test_a_workflow_command_without_state_names_init(make_repo, words):
    repo = make_repo(git=False)
    assert "keystone init" in repo.keystone(*words.split(), expect=1).stderr
    assert list(repo.path.iterdir()) == []


def test_a_root_that_is_not_there_is_an_error(make_repo):
    done = make_repo(git=False).keystone("--project-root", "nowhere", "verify", expect=1)
    assert "nowhere is not a folder" in done.stderr


@pytest.mark.parametrize(
    ("words", "status", "said"),
    [
        ("stage approve review", 1, "Run `keystone review`."),
        ("stage run audit", 1, "adds no stage audit"),
        ("log --block nowhere", 0, "for the block nowhere"),
        ("retro --html .keystone", 1, "Name a file"),
    ],
)
def test_a_common_mistake_is_told_its_own_fix(approved, words, status, said):
    done = approved.keystone(*words.split(), expect=status)
    assert said in done.stdout + done.stderr


def test_without_a_plan_the_advice_fits_the_command(make_repo):
    repo = make_repo()
    assert "`keystone plan show FILE`" in repo.keystone("plan", "show", expect=12).stdout
    repo.keystone("init")
    assert "`keystone plan approve --plan FILE`" in repo.keystone("next").stdout

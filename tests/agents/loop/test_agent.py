import pytest

from keystone.agents.loop.agent import Diagnosis, call_agent, check_agent, read_diagnosis
from keystone.agents.loop.presets import PRESETS
from keystone.errors import KeystoneError
from keystone.stages.diagnose import Fault
from keystone.store.step_folder import StepFolder

BRIEF = "stage: implement\nspec: $(touch expanded) 'as' \"typed\""


@pytest.mark.parametrize(
    ("output", "expected"),
    [
        ("Looking.\nbug: off by one\nBye.", Diagnosis(Fault.BUG, "off by one")),
        ("bug: a guess\n- **SPEC**: C1 is wrong", Diagnosis(Fault.SPEC, "C1 is wrong")),
        ("\x1b[1mDiagnosis: bug: stale cache\x1b[0m", Diagnosis(Fault.BUG, "stale cache")),
        ("The spec: fine.\nspec/shop_spec.rb:4: failed\nbug:\ndebug: on", None),
        (BRIEF, None),
    ],
)
def test_reading_a_diagnosis(output, expected):
    assert read_diagnosis(output, BRIEF) == expected


@pytest.mark.parametrize("name", PRESETS)
def test_a_preset_hands_its_program_the_brief_as_typed(name, tmp_path, monkeypatch):
    stand_in = tmp_path / PRESETS[name].command.split()[0]
    stand_in.write_text('#!/bin/sh\nprintf "%s\\n" "$@"; cat\n')
    stand_in.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:/usr/bin:/bin")
    private = StepFolder(tmp_path)
    call_agent(tmp_path, name, "implement", BRIEF, private, 60, None)
    assert BRIEF in private.log.read_text()


def test_a_preset_that_is_not_installed_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(KeystoneError, match="`agent`, which is not on PATH"):
        check_agent(tmp_path, "cursor")

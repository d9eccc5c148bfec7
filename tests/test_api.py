import pytest

from keystone import api


def test_the_api_gives_what_the_command_line_prints(implemented):
    report = api.verify(implemented.path, coverage=False)
    assert (report["verdict"], report["tests"]["passed"]) == ("pass", 3)
    assert api.status(implemented.path) == implemented.json("status")
    assert list(api.events(implemented.path)) == implemented.json("log")["events"]
    assert list(report) == list(implemented.json("verify"))


def test_bad_input_is_an_exception_with_a_fix(make_repo):
    with pytest.raises(api.KeystoneError) as caught:
        api.status(make_repo().path)
    assert "keystone init" in caught.value.fix

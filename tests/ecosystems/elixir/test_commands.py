import pytest

from tests.support.commands import resolved

MIX = {"mix.exs": "", "test/a_test.exs": ""}


@pytest.mark.parametrize(
    ("kind", "command", "files"),
    [
        ("test", "mix test", MIX),
        ("test", "mix test", {"mix.exs": "", "apps/shop/test/a_test.exs": ""}),
        ("test", None, {"mix.exs": ""}),
        ("build", "mix compile", MIX),
        ("lint", "mix credo", MIX | {"mix.exs": '{:credo, "~> 1.7", only: [:dev, :test]}'}),
        ("lint", None, MIX),
    ],
)
def test_the_command_follows_from_the_files(tmp_path, kind, command, files):
    assert resolved(tmp_path, files, kind).declared == command

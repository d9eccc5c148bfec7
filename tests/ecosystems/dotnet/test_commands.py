import pytest

from tests.support.commands import resolved

TESTS = {"test/Shop.Tests/Shop.Tests.csproj": '<PackageReference Include="xunit" />'}


@pytest.mark.parametrize(
    ("kind", "command", "files"),
    [
        ("test", "dotnet test", TESTS | {"Shop.sln": ""}),
        ("test", "dotnet test Shop.sln", TESTS | {"Shop.sln": "", "Shop.Docs.sln": ""}),
        ("test", None, {"Shop.csproj": "<Project />"}),
        ("build", "dotnet build", {"Shop.csproj": "<Project />"}),
    ],
)
def test_the_command_follows_from_the_files(tmp_path, kind, command, files):
    assert resolved(tmp_path, files, kind).declared == command

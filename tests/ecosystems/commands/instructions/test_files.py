import pytest

from keystone.ecosystems.commands.instructions.files import MAX_IMPORT_DEPTH, instruction_files
from tests.support.commands import folder_with, resolved


def names(path, files):
    return [document.shown for document in instruction_files(folder_with(path, files))]


@pytest.mark.parametrize(
    "name", ["AGENTS.md", "Claude.MD", "GEMINI.md", ".github/copilot-instructions.md"]
)
def test_each_file_is_read_however_it_was_saved(tmp_path, name):
    text = "# Tests\r\n\r\n```sh\r\ntox\r\n```\r\n".encode("utf-16")
    assert resolved(tmp_path, {name: text}).origin == f"{name}:4"


def test_imports_and_links_give_each_file_once(tmp_path):
    (tmp_path / "CLAUDE.md").symlink_to("AGENTS.md")
    (tmp_path / "GEMINI.md").symlink_to("GEMINI.md")
    files = {"AGENTS.md": "See @docs/a.md.", "docs/a.md": "@b.md", "docs/b.md": "@../CLAUDE.md"}
    assert names(tmp_path, files) == ["AGENTS.md", "docs/a.md", "docs/b.md"]


def test_code_addresses_and_outside_files_are_not_imported(tmp_path):
    text = "`@a.md` me@a.md @gone.md @../outside.md\n```\n@a.md\n```\n"
    files = {"AGENTS.md": text, "a.md": "", "../outside.md": ""}
    assert names(tmp_path / "project", files) == ["AGENTS.md"]


def test_imports_stop_at_the_limit(tmp_path):
    files = {"AGENTS.md": "@0.md"} | {f"{n}.md": f"@{n + 1}.md" for n in range(20)}
    assert len(names(tmp_path, files)) == 1 + MAX_IMPORT_DEPTH


def test_a_readme_counts_only_where_it_speaks_of_development(tmp_path):
    usage = b"# Caf\xe9\n## Usage\n```\ntox\n```\n"
    assert resolved(tmp_path, {"README.md": usage}).declared is None
    assert (
        resolved(tmp_path, {"README.md": usage + b"## Contributing\n    tox\n"}).declared == "tox"
    )

from keystone.model.outcomes import FileChange
from keystone.vcs.changes import changed_files, changed_lines, diff_summary
from keystone.vcs.history import checked_out, merge_base, read_blobs

ODD = 'a "quoted" é name.py'


def test_changes_since_a_commit(make_repo):
    repo = make_repo({ODD: "1\n2\n3\n", "gone.py": "1\n", "same.py": "1\n"})
    repo.write({ODD: "1\n++ b/same.py\n3\n4\n", "new.py": "1\n2\n", ".keystone/x": "1"})
    (repo.path / "gone.py").unlink()
    (repo.path / "same.py").touch()

    assert changed_files(repo.path, "HEAD") == [ODD, "gone.py", "new.py"]
    lines = changed_lines(repo.path, "HEAD")
    assert lines[ODD] == {2, 4}
    assert 2 in lines["new.py"]
    assert "same.py" not in lines
    assert diff_summary(repo.path, "HEAD") == [
        FileChange(ODD, 2, 1),
        FileChange("gone.py", 0, 1),
        FileChange("new.py", 2, 0),
    ]


def test_paths_start_at_a_project_below_the_top(make_repo):
    repo = make_repo({"app/a.py": "old", "b.py": "old"})
    repo.write({"app/a.py": "new!", "b.py": "new!"})
    assert changed_files(repo.path / "app", "HEAD") == ["a.py"]
    assert read_blobs(repo.path / "app", "HEAD", ["a.py", "absent.py"]) == {"a.py": b"old"}


def test_an_option_is_never_taken_for_a_base(make_repo):
    assert merge_base(make_repo().path, "--all") is None


def test_a_file_is_read_from_a_commit_as_a_checkout_would_write_it(make_repo):
    repo = make_repo({".gitattributes": "*.csv text eol=crlf\n", "a b.csv": "one\r\n"})
    assert checked_out(repo.path, "HEAD", ["a b.csv", "absent"]) == {"a b.csv": b"one\r\n"}

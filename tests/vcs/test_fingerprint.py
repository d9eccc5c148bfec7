import os

import pytest

from keystone.vcs.fingerprint import Omissions, commit_fingerprint, snapshot, stamp

FILES = {"a.py": "one = 1\n", "docs/é t.md": "text\n", ".gitignore": "ignored/\n"}


def tree(repo, omit=None):
    return snapshot(repo.path, omit or Omissions()).id


def git_files(repo):
    files = (path for path in (repo.path / ".git").rglob("*") if path.is_file())
    return {path: path.read_bytes() for path in files}


def test_a_clean_tree_has_the_id_that_git_gives_it(make_repo):
    repo = make_repo(FILES)
    assert tree(repo) == repo.git("rev-parse", "HEAD^{tree}")


@pytest.mark.parametrize(
    "edit",
    [
        "echo two >> a.py",
        "rm a.py",
        "echo new > new.py",
        "chmod +x a.py",
        "mv a.py b.py",
        "ln -s a.py link",
        "rm a.py && mkdir a.py && echo x > a.py/inner",
        "rm -r docs && echo x > docs",
        "printf 'x' > \"$(printf 'caf\\351')\"",
    ],
)
def test_an_edit_changes_it_and_committing_the_edit_does_not(make_repo, edit):
    repo = make_repo(FILES)
    before, stored = tree(repo), git_files(repo)
    repo.run("sh", "-c", edit, expect=0)
    after = tree(repo)
    assert after != before
    assert git_files(repo) == stored
    assert commit_fingerprint(repo.path, repo.commit(), Omissions()) == after == tree(repo)


@pytest.mark.parametrize("flag", ["--assume-unchanged", "--skip-worktree"])
def test_an_edit_that_git_was_told_to_overlook_counts(make_repo, flag):
    repo = make_repo(FILES)
    before = tree(repo)
    repo.git("update-index", flag, "a.py")
    assert tree(repo) == before
    repo.write({"a.py": "one = 2\n"})
    assert tree(repo) != before


def test_documents_caches_and_ignored_files_are_left_out_even_when_committed(make_repo):
    repo = make_repo(FILES)
    omit = Omissions(documents=("plan.md",))
    before = tree(repo, omit)
    names = ("plan.md", ".keystone/config.toml", "pkg/__pycache__/a.pyc", "ignored/x")
    repo.write(dict.fromkeys(names, "x"))
    assert tree(repo, omit) == before
    assert commit_fingerprint(repo.path, repo.commit(), omit) == before == tree(repo, omit)


def test_a_committed_product_is_left_out_until_someone_edits_it(make_repo):
    repo = make_repo(FILES)
    before = tree(repo)
    repo.write({"Cargo.lock": "made by a run"})
    omit = Omissions(products={"Cargo.lock": stamp(repo.path / "Cargo.lock")})
    assert commit_fingerprint(repo.path, repo.commit(), omit) == before == tree(repo, omit)
    repo.write({"Cargo.lock": "edited by a person"})
    assert tree(repo, omit) != before


def test_an_edit_inside_a_submodule_counts(make_repo):
    inner, repo = make_repo({"lib.py": "1"}), make_repo(FILES)
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", str(inner.path), "lib")
    repo.commit()
    seen = [tree(repo)]
    for text in ("2", "3", "1"):
        repo.write({"lib/lib.py": text})
        seen.append(tree(repo))
    assert len(set(seen)) == 3
    assert seen[0] == seen[-1] == repo.git("rev-parse", "HEAD^{tree}")


def test_a_nested_repository_with_no_commit_counts(make_repo):
    repo = make_repo(FILES)
    repo.git("init", "-q", "nested")
    repo.write({"nested/x.py": "1"})
    before = tree(repo)
    repo.write({"nested/x.py": "22"})
    assert tree(repo) != before


def test_work_in_a_nested_worktree_does_not_count(make_repo):
    repo = make_repo(FILES)
    before = tree(repo)
    repo.git("worktree", "add", "-q", "side")
    repo.write({"side/a.py": "other work"})
    assert tree(repo) == before


def test_a_hooks_variables_and_a_held_index_lock_do_not_mislead_it(make_repo, monkeypatch):
    repo, other = make_repo(FILES), make_repo({"b": "b"})
    wanted = tree(repo)
    (repo.path / ".git/index.lock").touch()
    monkeypatch.setenv("GIT_DIR", str(other.path / ".git"))
    monkeypatch.setenv("GIT_INDEX_FILE", str(other.path / ".git/index"))
    assert tree(repo) == wanted


def test_a_project_below_the_top_leaves_out_its_own_plan(make_repo):
    repo = make_repo({"app/a.py": "1", "app/plan.md": "1", "lib.py": "1"})
    omit = Omissions(documents=("plan.md",))
    before = snapshot(repo.path / "app", omit).id
    repo.write({"app/plan.md": "22"})
    assert snapshot(repo.path / "app", omit).id == before
    repo.write({"lib.py": "22"})
    assert snapshot(repo.path / "app", omit).id != before


def test_without_git_the_content_decides(make_repo):
    repo = make_repo(FILES, git=False)
    before = tree(repo)
    os.utime(repo.path / "a.py", (0, 0))
    repo.write({".venv/lib/x.py": "1"})
    assert tree(repo) == before
    repo.write({"a.py": "one = 2\n"})
    assert tree(repo) != before


def test_a_project_that_an_outer_repository_ignores_is_hashed_for_itself(make_repo):
    repo = make_repo(FILES | {"ignored/app/a.py": "1"})
    before = snapshot(repo.path / "ignored/app", Omissions()).id
    repo.write({"ignored/app/a.py": "2"})
    assert snapshot(repo.path / "ignored/app", Omissions()).id != before


@pytest.mark.parametrize("flag", ["--assume-unchanged", "--skip-worktree"])
def test_an_edit_that_a_submodule_hides_counts(make_repo, flag):
    library, repo = make_repo({"limit.txt": "80"}), make_repo(FILES)
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", str(library.path), "lib")
    repo.git("-C", "lib", "update-index", flag, "limit.txt")
    repo.commit()
    before = tree(repo)
    assert before == repo.git("rev-parse", "HEAD^{tree}")
    repo.write({"lib/limit.txt": "9"})
    assert tree(repo) != before


@pytest.mark.parametrize("target", ["", "limit.py"])
def test_what_a_link_reaches_outside_counts_and_committing_the_link_does_not(make_repo, target):
    shared, repo = make_repo({"limit.py": "80"}, git=False), make_repo(FILES)
    (repo.path / "link").symlink_to(shared.path / target)
    before = tree(repo)
    assert commit_fingerprint(repo.path, repo.commit(), Omissions()) == before == tree(repo)
    shared.write({"limit.py": "9"})
    assert tree(repo) != before


@pytest.mark.parametrize("git", [True, False])
def test_links_are_followed_through_other_links_and_round_a_circle(make_repo, git):
    far, near = make_repo({"limit.py": "80"}, git=False), make_repo({"a.py": ""}, git=False)
    repo = make_repo(FILES, git=git)
    for start, end in ((repo, near), (near, far), (far, near)):
        (start.path / "link").symlink_to(end.path)
    before = tree(repo)
    assert tree(repo) == before
    far.write({"limit.py": "9"})
    assert tree(repo) != before


@pytest.mark.parametrize("target", ["docs", "..", "/", "/dev/null", "nowhere", "link"])
def test_other_links_are_only_their_text(make_repo, target):
    repo = make_repo(FILES)
    (repo.path / "link").symlink_to(target)
    repo.commit()
    assert tree(repo) == repo.git("rev-parse", "HEAD^{tree}")


@pytest.mark.parametrize(
    "edit",
    [
        "cp -p a.py ../was && echo 'one = 3' > a.py && touch -r ../was a.py",
        "chmod +x a.py",
        "rm a.py",
        "git checkout -q a.py",
        "echo other > new.py",
        "ln -sf .gitignore link",
        "git rm -q docs/*",
        "echo edit >> .gitignore && git commit -qm edit .gitignore",
    ],
)
def test_a_known_tree_is_reused_only_for_the_very_same_files(make_repo, edit):
    repo = make_repo(FILES)
    repo.run("sh", "-c", "echo 'one = 2' > a.py; echo new > new.py; ln -s a.py link", expect=0)
    known = dict.fromkeys(snapshot(repo.path, Omissions()).known, "remembered")
    assert snapshot(repo.path, Omissions(), known).id == "remembered"
    assert snapshot(repo.path, Omissions(("a.py",)), known).id != "remembered"
    repo.run("sh", "-c", edit, expect=0)
    assert snapshot(repo.path, Omissions(), known).id == tree(repo)

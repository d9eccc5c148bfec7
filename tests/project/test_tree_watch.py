import pytest

from keystone.project.tree_watch import TreeWatch
from keystone.store.products import load_products, save_products
from keystone.vcs.fingerprint import Omissions, snapshot

FILES = {"app.py": "1", "src/build/tool.py": "1"}


def watched(repo, files):
    watch = TreeWatch(repo.path, Omissions(products=load_products(repo.path)))
    repo.write(files)
    tree, reasons = watch.settle()
    save_products(repo.path, watch.products)
    return watch, tree, [subject for reason in reasons for subject in reason.subjects]


@pytest.mark.parametrize("git", [True, False])
def test_what_a_run_makes_is_left_out_from_then_on(make_repo, git):
    repo = make_repo(FILES, git=git)
    watch, tree, changed = watched(repo, {"junit.xml": "1", "build/reports/report.js": "1"})
    assert (tree, changed) == (watch.before.id, [])
    repo.write({"junit.xml": "from a run by hand"})
    assert snapshot(repo.path, Omissions(products=watch.products.files)).id == tree


def test_rewriting_what_a_run_by_hand_left_is_no_change(make_repo):
    repo = make_repo(FILES)
    repo.write({"junit.xml": "old"})
    assert watched(repo, {"junit.xml": "newer"})[2] == []
    assert watched(repo, {"junit.xml": "newest!", "app.py": "edited"})[2] == ["app.py"]


@pytest.mark.parametrize("path", ["app.py", "helper.py", "src/build/new.py"])
def test_a_source_file_saved_meanwhile_is_a_change(make_repo, path):
    watch, tree, changed = watched(make_repo(FILES), {path: "saved"})
    assert (tree, changed, watch.products.files) == (watch.before.id, [path], {})


def test_an_untracked_file_that_was_there_before_stays_in_the_tree(make_repo):
    repo = make_repo(FILES)
    repo.write({"page.html": "draft"})
    assert watched(repo, {"page.html": "saved meanwhile"})[2] == ["page.html"]


def fingerprint(repo):
    return snapshot(repo.path, Omissions(products=load_products(repo.path))).id


@pytest.mark.parametrize("path", ["page.html", "src/report.html", "src/build/labels.json"])
def test_a_file_that_appeared_in_one_run_counts_once_someone_edits_it(make_repo, path):
    repo = make_repo(FILES)
    watched(repo, {path: "saved meanwhile"})
    _, tree, _ = watched(repo, {})
    assert fingerprint(repo) == tree
    repo.write({path: "edited"})
    assert fingerprint(repo) != tree
    assert watched(repo, {})[0].products.files == {}


def test_a_file_that_a_second_run_writes_is_left_out_for_good(make_repo):
    repo = make_repo(FILES)
    _, tree, _ = watched(repo, {"dump.json": "1"})
    repo.write({"dump.json": "by hand"})
    assert watched(repo, {"dump.json": "22"})[1:] == (tree, [])
    repo.write({"dump.json": "by hand again"})
    assert fingerprint(repo) == tree

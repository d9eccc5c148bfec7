from tests.support import shop
from tests.support.repo import Repo

BULK = "Ten or more items cost a tenth less"


def statuses(repo):
    return [each["status"] for each in repo.json("requirements")["requirements"]]


def test_a_requirement_from_approval_to_retirement(implemented, tmp_path):
    implemented.keystone("verify", "--no-coverage")
    assert statuses(implemented) == []
    assert "kept 2 requirements" in implemented.keystone("review", "approve").stdout
    assert statuses(implemented) == ["proven", "proven"]
    implemented.commit()

    implemented.git("clone", "-q", ".", str(tmp_path / "clone"))
    repo = Repo(tmp_path / "clone", git=False)
    assert "2 unchecked" in repo.keystone("requirements", "--check", expect=3).stdout
    repo.write({"shop.py": shop.OFF_BY_ONE})
    assert BULK in repo.keystone("gate", "--tier", "full", expect=10).stdout
    assert statuses(repo) == ["failing", "proven"]

    repo.edit(shop.TESTS, shop.NEW_TEST, "")
    assert BULK in repo.keystone("gate", "--base", "HEAD", expect=10).stdout
    assert statuses(repo) == ["lost", "proven"]
    repo.keystone("requirements", "retire", "C9", "--reason", "No discounts", expect=1)
    repo.keystone("requirements", "retire", "C1", "--reason", "No discounts")
    repo.keystone("gate", "--base", "HEAD")
    repo.keystone("requirements", "--check", "--html", str(tmp_path / "page.html"))
    assert "No discounts" in (tmp_path / "page.html").read_text()

    [file] = repo.path.glob(".keystone/requirements/*")
    file.write_text(file.read_text(), encoding="utf-16", newline="\r\n")
    assert statuses(repo) == ["retired", "proven"]
    file.write_text("<<<<<<< ours\n")
    assert file.name in repo.keystone("requirements", expect=1).stderr

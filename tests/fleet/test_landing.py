from tests.support.fleet import plans

CALLS = "echo 'from helper import {0}\n\n\ndef value(text):\n    return {0}(text)' > job_$name.py"


def test_green_apart_and_red_together_never_both_land(laptop, notes):
    laptop.write(plans("four"))  # not committed
    notes.implements("four", CALLS.format("shout"))
    renames = "sed s/shout/exclaim/ helper.py > new; mv new helper.py\n"
    notes.implements("two", renames + CALLS.format("exclaim"))
    laptop.add("four", "two")
    assert laptop.work(notes, "--slots", "2") == {"four": "passed", "two": "passed"}

    laptop.write({"job_four.py": "# my own start\n"})
    before = laptop.git("status", "--porcelain")
    assert "job_four.py" in laptop.fleet("land", "four", expect=3).stderr
    assert (laptop.read("job_four.py"), laptop.git("status", "--porcelain")) == (
        "# my own start\n",
        before,
    )
    (laptop.path / "job_four.py").unlink()
    assert laptop.statuses("land", "four", "two", expect=10) == {
        "four": "landed",
        "two": "conflict",
    }
    assert (laptop.git("status", "--porcelain"), "exclaim" in laptop.read("helper.py")) == (
        "",
        False,
    )

    notes.implements("two", "test -e job_four.py && " + CALLS.format("shout"))
    laptop.fleet("retry", "two")
    assert laptop.work(notes)["two"] == "passed"
    assert "test_c1_four" in notes.read("two.brief") and "+def exclaim" in notes.read("two.brief")
    laptop.git("switch", "-qc", "elsewhere")
    laptop.fleet("land", "two", "--into", "main")
    assert "shout" in laptop.git("show", "main:job_two.py")
    assert (not (laptop.path / "job_two.py").exists(), laptop.worktrees()) == (True, [])
    retro = laptop.json("retro")
    assert retro["fleet"]["stopped_at"] == [{"name": "conflict at landing", "count": 1}]
    assert retro["blocks"]["done"] == 2
    assert len(laptop.git("ls-tree", "main:.keystone/requirements").splitlines()) == 2

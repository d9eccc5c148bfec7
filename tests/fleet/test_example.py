import sys
from pathlib import Path

CHECKOUT = Path(__file__).parents[2]


def test_the_example_lands_all_three_plans(make_repo, tmp_path):
    env = {"PYTHONPATH": CHECKOUT, "XDG_CACHE_HOME": tmp_path / "cache"}
    argv = (sys.executable, "-m", "examples.fleet", str(tmp_path / "demo"))
    assert "conflict at landing" in make_repo(git=False).run(*argv, env=env, expect=0).stdout
    assert "to_text" in (tmp_path / "demo/pantry/shopping.py").read_text()

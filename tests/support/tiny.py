"""The smallest project that verifies. It uses unittest, which starts quickly."""

CONFIG = '[commands]\ntest = "python -m unittest test_a"\n'
PLAN = "## Done criteria\n- C1: It holds\n  - test: `test_holds`\n"


def project(body="pass", config=""):
    """Its one test runs `body`, and then passes."""
    test = (
        "import os, subprocess, sys, time, unittest\n\n\n"
        "class Case(unittest.TestCase):\n"
        "    def test_holds(self):\n"
        f"        {body}\n"
        "        self.assertTrue(True)\n"
    )
    return {"test_a.py": test, "plan.md": PLAN, ".keystone/config.toml": CONFIG + config}


def ready(repo):
    """With state, and free to verify."""
    repo.keystone("init", "--entry-mode", "build-ready", "--workflow", "lean")
    return repo

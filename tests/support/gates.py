"""Small projects for the gates, and reading what `keystone gate --json` says."""

import json
import os

EXITS = {"VERIFIED": 0, "NOT VERIFIED": 10, "INCONCLUSIVE": 12}
FULL = ("--tier", "full")

SHOP = {
    "shop/__init__.py": "",
    "shop/price.py": "def net(gross):\n    return gross - 1\n",
    "shop/cart.py": "from .price import net\n\n\ndef total(xs):\n    return sum(map(net, xs))\n",
    "shop/names.py": "def title(name):\n    return name.title()\n",
    "tests/test_cart.py": (
        "from shop.cart import total\n\n\ndef test_total():\n    assert total([2, 3]) == 3\n"
    ),
    "tests/test_names.py": (
        "from shop import names\n\n\ndef test_title():\n    assert names.title('a') == 'A'\n"
    ),
    "README.md": "# Shop\n",
}


def config(extra="", **commands):
    lines = [f"{name} = {json.dumps(command)}" for name, command in commands.items()]
    return {".keystone/config.toml": "\n".join(("[commands]", *lines, extra, ""))}


def gate(repo, *args, **options):
    """The JSON document, once it is seen to agree with the exit code."""
    done = repo.keystone("gate", *args, "--json", expect=None, **options)
    report = json.loads(done.stdout)
    assert done.returncode == EXITS[report["verdict"]], done.stderr
    return report


def statuses(report):
    return {name: result["status"] for name, result in report["gates"].items()}


def reasons(report):
    return [each["reason"] for each in report["blocking_reasons"]]


def touch(repo, name):
    """An edit that changes nothing but the bytes."""
    repo.write({name: repo.read(name) + ("# edited\n" if name.endswith(".py") else "// edited\n")})


def link_node_modules(repo):
    (repo.path / "node_modules").symlink_to(os.environ["NODE_MODULES"])
    return repo


def add_remote(repo):
    """A bare `origin` that has `main` already."""
    remote = repo.path.with_name(f"{repo.path.name}.git")
    repo.git("init", "-q", "--bare", "-b", "main", str(remote))
    repo.git("remote", "add", "origin", str(remote))
    repo.git("push", "-q", "-u", "origin", "main")
    return remote

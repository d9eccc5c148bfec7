"""Go: the changed packages, and those whose code or tests depend on them."""

import os
import shlex

from msgspec import Struct

from keystone.ecosystems.affected.protocol import DoubtError, Selection, Target
from keystone.ecosystems.affected.search import query

_ALL = "./..."
_FIELDS = ("{{.ImportPath}}", "{{.Dir}}", '{{join .Deps " "}}')
_TEST_IMPORTS = '{{join .TestImports " "}} {{join .XTestImports " "}}'


class _Package(Struct, frozen=True):
    name: str
    folder: str
    dependencies: frozenset[str]  # direct or not
    test_imports: frozenset[str]


def select(target: Target) -> Selection | None:
    target.require_suffix(".go")
    has_other_build = target.step.simple.variables or any("-tags" in word for word in target.words)
    if not target.is_direct or has_other_build or target.command.split().count(_ALL) != 1:
        return None
    packages = _packages(target)
    by_folder = {package.folder: package.name for package in packages}
    changed: dict[str, str] = {}
    for path in target.changed:
        if not (name := by_folder.get(os.path.realpath((target.folder.root / path).parent))):
            raise DoubtError(f"{path} is in no package of this module, and any test may read it")
        changed[path] = name
    code = {name for path, name in changed.items() if not path.endswith("_test.go")}
    rebuilt = code | {package.name for package in packages if package.dependencies & code}
    # A test that starts a program may build any package.
    causes = rebuilt | {"os/exec"} if code else set()
    affected = {*changed.values(), *rebuilt, *(x.name for x in packages if x.test_imports & causes)}
    command = target.command.replace(f" {_ALL}", f" {shlex.join(sorted(affected))}")
    return Selection(command, may_be_empty=True)


def _packages(target: Target) -> list[_Package]:
    form = "\t".join((*_FIELDS, _TEST_IMPORTS))
    listing = query(target.step.folder, "go", "list", "-json=false", "-f", form, _ALL)
    rows = (line.split("\t") for line in listing.splitlines())
    return [
        _Package(name, os.path.realpath(folder), frozenset(needs.split()), frozenset(tests.split()))
        for name, folder, needs, tests in rows
    ]

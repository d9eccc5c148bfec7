"""A project as a command finds it: its root, config, state and documents."""

import os
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from keystone.model.config import Config
from keystone.model.state import Artifacts, State
from keystone.plans.locate import find_contract, find_plan, own_contract, plan_file, split_name
from keystone.project.branches import follow_branch
from keystone.store import layout
from keystone.store.config import load_config
from keystone.store.layout import Root
from keystone.store.products import load_products, stored_products
from keystone.store.state_view import load_state
from keystone.vcs.fingerprint import Omissions, snapshot
from keystone.vcs.head import current_branch
from keystone.vcs.history import user_name

_RUN_BY_TESTS = (".feature", ".feature.md")  # such a plan is code too


class Project(Struct, frozen=True):
    root: Path
    config: Config
    state: State | None  # None where there is none, or it is ignored on request
    plan: str | None  # from the root
    contract: str | None
    use_state: bool = True  # False under `--no-state`, which writes nothing in the project
    branch: str | None = None  # the one that was checked out when it was opened

    @property
    def workflow(self) -> str:
        """`init --workflow` chooses for this clone, and the config for the team."""
        return (self.state and self.state.workflow) or self.config.workflow

    @property
    def plan_file(self) -> str | None:
        """`plan` without the `#PART` that picks a task or a section."""
        return self.plan and plan_file(self.root, self.plan)

    def with_plan(self, plan: str | None) -> "Project":
        """The project as it will be once the state names this plan."""
        stated = self.state.artifacts.test_contract if self.state else None
        return replace(self, plan=plan, contract=find_contract(self.root, stated, plan))

    def contract_of(self, plan: str | None) -> str | None:
        """Where there is a `plan.md`, `test_contract.md` is that plan's, and proves no other."""
        if plan is None or plan == self.plan:
            return self.contract
        found, own = self.with_plan(plan).contract, own_contract(self.root, plan)
        is_taken = own and found == find_contract(self.root, None, None)
        return None if is_taken and find_plan(self.root, None) else found

    def path_of(self, given: str | os.PathLike[str]) -> str:
        """A path that a user typed, from the root. It may start at the current folder too.

        A plan's `#PART` stays on it.
        """
        if "#" in (name := os.fspath(given)):
            file, part = min(split_name(self.root, name), split_name(".", name))
            if name.startswith("#") and self.plan:  # a part of the project's own plan
                file, part = plan_file(self.root, self.plan), name[1:]
            if part:
                return f"{self.path_of(file)}#{part}"
        here, there = Path(given).absolute(), self.root / given
        path = here if here.exists() and Path.cwd().is_relative_to(self.root) else there
        path = path if path.exists() or not here.exists() else here
        return self.shown(path.parent.resolve() / path.name)

    def shown(self, path: str | os.PathLike[str]) -> str:
        """A path from the root if it is inside the project, so that records stay portable."""
        path = Path(path)
        return str(path.relative_to(self.root) if path.is_relative_to(self.root) else path)

    def omissions(self, *documents: str | None) -> Omissions:
        """The plan and the contract are bound by what they say, not by their bytes."""
        named = [plan_file(self.root, x) for x in (self.plan, self.contract, *documents) if x]
        named = [path for path in named if not path.lower().endswith(_RUN_BY_TESTS)]
        behind_links = [self.shown((self.root / path).resolve()) for path in named]
        return Omissions(tuple(dict.fromkeys((*named, *behind_links))), load_products(self.root))

    def fingerprint(self, *documents: str | None) -> str:
        return snapshot(self.root, self.omissions(*documents), stored_products(self.root).trees).id

    def history_tree(self, tree: str, *documents: str | None) -> str:
        """The history knows a tree by the fingerprint that leaves out no further `documents`."""
        return tree if {*documents} <= {None, self.plan} else self.fingerprint()

    def actor(self, by: str | None = None) -> str:
        return by or os.environ.get("KEYSTONE_ACTOR") or user_name(self.root) or "unknown"


def open_project(root: Root | None = None, *, use_state: bool = True) -> Project:
    """`root` is taken as it is; without one, the root is found from the current folder."""
    folder = Path(layout.find_root(root))
    if use_state:
        follow_branch(folder)
    state = load_state(folder) if use_state and layout.has_state(folder) else None
    stated = state.artifacts if state else Artifacts()
    plan = find_plan(folder, stated.plan_document)
    contract = find_contract(folder, stated.test_contract, plan)
    config = load_config(folder)
    return Project(folder, config, state, plan, contract, use_state, current_branch(folder))

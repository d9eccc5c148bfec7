"""With `--base` and no seal, as in CI: which plan the change has, and its committed seal."""

from posixpath import dirname

from msgspec import Struct

from keystone.model.block import SealRecord
from keystone.plans.locate import NAMED_PLANS, likely_plans, looks_like_plan, plan_file
from keystone.plans.read import read_plan
from keystone.project.project import Project
from keystone.store import layout
from keystone.store.seal_records import read_records, record_paths
from keystone.vcs.changes import changed_files, differing_files


class PullRequest(Struct, frozen=True):
    plan: str | None = None
    record: SealRecord | None = None  # of that plan, if the change adds or edits one
    other_plans: tuple[str, ...] = ()  # those that it has too
    needs_no_plan: bool = False  # it touches none, in a project that has had some


def pull_request(project: Project, base: str, asked: str | None) -> PullRequest:
    root, changed = project.root, changed_files(project.root, base)
    records = read_records(root, differing_files(root, base, record_paths(root)))
    records = [each for each in records if (root / plan_file(root, each.seal.plan)).is_file()]
    named = (
        path
        for path in changed
        if dirname(path) == NAMED_PLANS and looks_like_plan(path) and (root / path).is_file()
        if read_plan(root, path, project.config.plan_headings).criteria
    )
    own = [project.plan] if project.plan and project.plan_file in changed else []
    plans = list(dict.fromkeys((*(each.seal.plan for each in records), *own, *named)))
    stated = project.state and project.state.artifacts.plan_document
    plan = asked or (project.plan if stated == project.plan else None)
    plan = plan or next(iter(plans), project.plan)
    had_plans = any((root / x).is_dir() for x in (layout.PLANS, layout.REQUIREMENTS))
    is_touched = asked or plans or any(looks_like_plan(x) and (root / x).exists() for x in changed)
    return PullRequest(
        plan,
        next((each for each in records if each.seal.plan == plan), None),
        () if asked else tuple(each for each in plans if each != plan),
        not is_touched
        and (had_plans or any(dirname(x) == NAMED_PLANS for x in likely_plans(root))),
    )

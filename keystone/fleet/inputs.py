"""The files that a job takes with it from the checkout."""

from keystone.agents.loop.worktree import settings_of
from keystone.errors import EXIT_BLOCKED, KeystoneError
from keystone.evidence.agreement import Agreement, inconsistencies
from keystone.fleet.jobs import Files
from keystone.model.plans import Contract
from keystone.plans.locate import plan_file
from keystone.plans.read import read_plan
from keystone.project.project import Project
from keystone.stages.documents import lack_of_plan
from keystone.vcs.history import read_blobs


class UnusablePlanError(KeystoneError):
    exit_code = EXIT_BLOCKED


def plan_files(project: Project, plan: str) -> Files:
    try:
        return _usable(project, plan)
    except KeystoneError as error:
        raise UnusablePlanError(f"Nothing was queued. {error.cause}", error.fix) from error


def settings_files(project: Project) -> Files:
    """The config and the workflow."""
    paths = (path for path in settings_of(project) if (project.root / path).is_file())
    return {path: (project.root / path).read_bytes() for path in paths}


def uncommitted_settings(project: Project) -> Files:
    """For those that are committed, another commit's own version holds."""
    present = settings_files(project)
    committed = read_blobs(project.root, "HEAD", present)
    return {path: data for path, data in present.items() if committed.get(path) != data}


def _usable(project: Project, plan: str) -> Files:
    root, file = project.root, plan_file(project.root, plan)
    read = read_plan(root, plan, project.config.plan_headings)
    if not (root / file).resolve().is_relative_to(root):
        raise KeystoneError(f"{plan} is outside the project.", "Copy it in.")
    if not read.criteria:
        lack = lack_of_plan(root, read)
        raise KeystoneError(f"{lack.detail}.", lack.fix)
    if problems := inconsistencies(Agreement(read, Contract())):
        raise KeystoneError(f"{plan}: {problems[0].detail}.", problems[0].fix)
    return {file: (root / file).read_bytes()}

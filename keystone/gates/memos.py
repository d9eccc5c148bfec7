"""Whether a green gate covers a tree. Hooks ask this, so it runs nothing and imports little."""

import os
from collections.abc import Sequence

from keystone.evidence.memos import shortfall
from keystone.model.commands import Kind, Source, Suite
from keystone.model.config import Config
from keystone.model.workflow import Builtin
from keystone.project.project import Project
from keystone.store.history import load_history
from keystone.store.records import encode
from keystone.text.clean import listed
from keystone.text.digest import digest
from keystone.vcs.fingerprint import commit_fingerprint
from keystone.vcs.git import top_level
from keystone.vcs.history import head

FULL_GATE = "keystone gate --tier full"
FULL_VERIFY = "keystone verify --full"
HOOK = "pre-push"
KEPT_HOOK = "pre-push.before-keystone"


def stale_gate(project: Project, commit: str | None = None) -> str:
    """Why no green full gate covers the working tree, or else `commit`; empty when one does."""
    memos, settings = load_history(project.root), settings_digest(project.config)
    if commit is None:
        return shortfall(memos, project.fingerprint(), settings, "this tree")
    tree = commit_fingerprint(project.root, commit, project.omissions())
    why = shortfall(memos, tree, settings, f"commit {commit[:7]}")
    if why and commit == head(project.root) and not stale_gate(project):
        return _left_out_of(project, commit)
    return why


def full_run(project: Project) -> str:
    """The command that earns a full memo. While a review is to come, one run can serve both."""
    is_due = project.state and project.state.next_skill in (Builtin.VERIFY, Builtin.REVIEW)
    return FULL_VERIFY if is_due else FULL_GATE


def _left_out_of(project: Project, commit: str) -> str:
    """What the gated tree has beyond the commit. The hook itself, under `core.hooksPath`, may."""
    from keystone.vcs.changes import changed_files

    root, top = project.root, top_level(project.root) or project.root
    changed = [os.path.relpath(top / path, root) for path in changed_files(top, commit)]
    hooks = [path for path in changed if os.path.basename(path) in (HOOK, KEPT_HOOK)]
    omit = project.omissions(*hooks)
    if hooks and project.fingerprint(*hooks) == commit_fingerprint(root, commit, omit):
        return ""
    extra = [path for path in changed if path not in (*omit.documents, *omit.products)]
    named = listed(extra) or "edits that `git status` does not show"
    return f"The green gate covered changes that commit {commit[:7]} lacks: {named}."


def settings_digest(config: Config, suites: Sequence[Suite] | None = None) -> str:
    """What decides the commands besides the tree. `suites` are those of a run, if there was one."""
    override = os.environ.get("PROJECT_TEST_CMD", "").strip()
    for test in (suite.commands[Kind.TEST] for suite in suites or ()):
        if test.source is Source.FLAG:
            override = test.declared or ""
    declared = [
        (suite.folder, suite.result_files, sorted((k, d.text) for k, d in suite.commands.items()))
        for suite in config.suites
    ]
    rules = (config.required_gates, config.critical_paths, config.frontend_paths)
    return digest(encode((override, declared, rules)))


def commands_digest(suites: Sequence[Suite]) -> str:
    kinds = [kind for kind in Kind if kind is not Kind.COVERAGE and kind in suites[0].commands]
    return digest(encode([[suite.commands[kind].declared for kind in kinds] for suite in suites]))

"""Whether a green gate covers a tree. Hooks ask this, so it runs nothing and imports little."""

import hashlib
import os
from collections.abc import Sequence

from keystone.evidence.memos import shortfall
from keystone.gates.project import Project
from keystone.model.commands import Kind, Source, Suite
from keystone.model.config import Config
from keystone.store.memos import load_memos
from keystone.store.records import encode
from keystone.text.clean import listed
from keystone.vcs.changes import changed_files
from keystone.vcs.fingerprint import commit_fingerprint
from keystone.vcs.history import head

FULL_GATE = "keystone gate --tier full"


def stale_gate(project: Project, commit: str | None = None) -> str:
    """Why no green full gate covers the working tree, or else `commit`; empty when one does."""
    memos, settings = load_memos(project.root), settings_digest(project.config)
    if commit is None:
        return shortfall(memos, project.fingerprint(), settings, "this tree")
    subject = f"commit {commit[:7]}"
    tree = commit_fingerprint(project.root, commit, project.omissions())
    why = shortfall(memos, tree, settings, subject)
    if why and commit == head(project.root) and not stale_gate(project):
        extra = listed(changed_files(project.root, commit)) or "files outside the project"
        return f"The green gate covered changes that {subject} lacks: {extra}."
    return why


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
    return _digest((override, declared, rules))


def commands_digest(suites: Sequence[Suite]) -> str:
    kinds = [kind for kind in Kind if kind is not Kind.COVERAGE]
    return _digest([[suite.commands[kind].declared for kind in kinds] for suite in suites])


def _digest(data: object) -> str:
    return hashlib.sha256(encode(data)).hexdigest()[:16]

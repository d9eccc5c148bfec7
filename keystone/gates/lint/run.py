"""Running the linter, and when it complains of a changed file, again on the base's version."""

import os
from collections.abc import Sequence
from fnmatch import fnmatchcase

from msgspec.structs import replace

from keystone.ecosystems.commands.expand import expand
from keystone.ecosystems.commands.folder import Folder
from keystone.ecosystems.registry import names
from keystone.evidence.gates import judged, merged
from keystone.evidence.lint_debt import new_problems
from keystone.evidence.runs import judge_command
from keystone.gates.lint.linter import Linter, Reading
from keystone.gates.lint.narrow import on_changed_files
from keystone.gates.lint.parts import Part, split_linters
from keystone.gates.suites import evidence_of
from keystone.model.commands import Suite
from keystone.model.gates import Change, Gate, GateResult, Outcome, Problem, Tier
from keystone.model.verdict import Code, Reason
from keystone.project.executor import Executor
from keystone.project.scratch import Overlay
from keystone.text.clean import counted, one_line
from keystone.vcs.history import read_blobs

# These say how to lint. The base is judged by today's rules, or a new rule would make debt new.
_SETTINGS = (
    *(".*", "*.toml", "*.cfg", "*.ini", "*.lock", "*.mk", "*.sh", "*.config.*", "Makefile"),
    *names(lambda x: f"{x.files.manifests} {x.files.dependencies} {x.files.configuration}"),
)
_FIX_NEW = "Fix the new lint problems; the older ones may stay."
_MAKE_READABLE = "Fix what the log reports, or have the linter print `file:line: message`."
_UNTANGLE = "Fix the older problems, or set `lint` to the linters joined by `&&`."


def run_lint(
    executor: Executor, suite: Suite, command: str, change: Change, tier: Tier
) -> GateResult:
    root = executor.project.root
    folder = Folder(root, root).below(suite.folder)
    steps = expand(command, folder)
    linter = Linter(executor, change.files)
    if tier is Tier.LIGHT and (narrow := on_changed_files(steps, change.files)):
        run = linter.read(narrow, "lint").run
        if run.exit_status == 0:
            return judged(Gate.LINT, [], "the changed files are clean", evidence_of(executor, run))
    scripts = {step.folder.shown(word) for step in steps for word in step.simple.words}
    judge = _Judge(linter, change, scripts)
    whole = judge.result(Part(command, suite.folder))
    if whole.outcome is not Outcome.PASSED or whole.commands[0].exit_status == 0:
        return whole
    parts = split_linters(command, folder)
    if parts is None:
        detail = f"`{whole.commands[0].command}` may have stopped at older problems"
        reason = Reason(Code.RUN_INCOMPLETE, f"{detail}, before its last check", _UNTANGLE)
        return judged(Gate.LINT, [reason], "", *whole.commands)
    if len(parts) < 2 and not any(part.keeps_going for part in parts):
        return whole
    each = merged([("", judge.result(part)) for part in parts])
    return replace(each, detail=whole.detail) if each.outcome is Outcome.PASSED else each


def _is_settings(path: str) -> bool:
    return any(fnmatchcase(os.path.basename(path), name) for name in _SETTINGS)


class _Judge:
    def __init__(self, linter: Linter, change: Change, scripts: set[str]) -> None:
        self._linter, self._change, self._scripts = linter, change, scripts
        self._changed = {path for path in change.files if not path.startswith("../")}

    def result(self, part: Part) -> GateResult:
        now = self._linter.read(part, "lint")
        evidence = evidence_of(self._linter.executor, now.run)
        if not now.is_understood:
            return judged(Gate.LINT, self._unread(part, now), "", evidence)
        suspects = [problem for problem in now.problems if problem.file in self._changed]
        before = self._at_base(part, suspects) if suspects else None
        if before and not before.is_understood:
            detail = f"cannot tell whether {suspects[0]} is new: the linter fails on the base"
            log = self._linter.executor.project.shown(before.run.log)
            fix = f"Fix that problem, or see {log}."
            return judged(Gate.LINT, [Reason(Code.RUN_INCOMPLETE, detail, fix)], "", evidence)
        debt = [old for old in (before.reported if before else ()) if old.file in self._changed]
        if new := new_problems(suspects, debt):
            more = f" (and {len(new) - 1} more)" if len(new) > 1 else ""
            reason = Reason(Code.COMMAND_FAILED, f"{new[0]}{more}", _FIX_NEW)
            return replace(judged(Gate.LINT, [reason], "", evidence), problems=tuple(new))
        if not now.problems:
            return judged(Gate.LINT, [], evidence.command, evidence)
        older = counted(len(now.problems), "older problem")
        detail = f"nothing new since {self._change.since} ({older})"
        line = f"pass: {one_line(evidence.command)} -> exit {evidence.exit_status}: {detail}"
        return judged(Gate.LINT, [], detail, replace(evidence, evidence=line))

    def _unread(self, part: Part, now: Reading) -> Sequence[Reason]:
        """A failure that names no line is the change's fault only if the base is free of it."""
        reasons = judge_command(now.run)
        if reasons[0].code is not Code.COMMAND_FAILED:
            return reasons
        if self._changed and not now.broke_down:
            before = self._at_base(part, [])
            if not before or before.run.exit_status == 0:
                return reasons
        return [Reason(Code.RUN_INCOMPLETE, reasons[0].detail, _MAKE_READABLE)]

    def _at_base(self, part: Part, suspects: Sequence[Problem]) -> Reading | None:
        """None when the base has no version of any changed file, so that all is new."""
        if not self._change.commit:
            return None
        root, accused = self._linter.executor.project.root, {found.file for found in suspects}
        kept = (path for path in self._changed if _is_settings(path) or path in self._scripts)
        undone = self._changed - ({path for path in kept if os.path.exists(root / path)} - accused)
        blobs = read_blobs(root, self._change.commit, sorted(undone))
        if suspects and not blobs:
            return None
        overlay: Overlay = {path: blobs.get(path) for path in undone}
        return self._linter.read(part, "lint-at-base", overlay)

"""The step under way: what stood before the agent ran, and how to put that back."""

from pathlib import Path

from msgspec import Struct

from keystone.agents.loop.worktree import Worktree, repository_of, settings_of
from keystone.errors import KeystoneError
from keystone.evidence.loop_rules import concessions
from keystone.model.loop import Checkpoint, Files, Run
from keystone.project.project import open_project
from keystone.stages.documents import read_agreement
from keystone.stages.seal import plan_changes
from keystone.stages.work import Work
from keystone.store import disk, layout, loop
from keystone.store.blocks import load_block
from keystone.store.requirements import delivery_paths
from keystone.store.step_folder import StepFolder
from keystone.text.clean import listed
from keystone.text.secrets import mask, secret_values
from keystone.vcs import branch as git
from keystone.vcs.fingerprint import stamp
from keystone.vcs.git import ask
from keystone.vcs.history import head, resolve

KEPT_REFS = "refs/keystone/undone"


class ActiveStep(Struct, frozen=True):
    root: Path
    run: Run
    before: Checkpoint
    was_killed: bool = False  # so a person may have worked here since

    @classmethod
    def begin(cls, work: Work, run: Run, stage: str) -> "ActiveStep":
        project, seal = work.project, work.block.seal
        assert seal
        root, top, private = project.root, repository_of(project.root), StepFolder.create()
        env_files = git.env_files(top)
        private.store(top, env_files)
        baseline = f"{layout.BASELINES}/{seal.baseline}.json"
        committed = (layout.seal_record(run.block), *delivery_paths(root, run.block))
        of_block = (*committed, layout.BLOCK, layout.STATE)
        before = Checkpoint(
            run.id,
            len(run.rows),
            stage,
            str(private.folder),
            {path: stamp(top / path) for path in env_files},
            loop.copy_files(root, layout.GITIGNORE, baseline, *of_block, layout.BRANCH),
            loop.copy_files(root, *settings_of(project)),
            loop.copy_files(root, project.plan_file, project.contract),
            concessions(read_agreement(project, project.plan)),
            run.origin and resolve(top, f"refs/heads/{run.origin}"),
        )
        loop.save_checkpoint(root, before)
        return cls(root, run, before)

    @property
    def private(self) -> StepFolder:
        return StepFolder(Path(self.before.vault))

    @property
    def branch(self) -> git.Branch:
        return git.Branch(repository_of(self.root), self.run.branch)

    def worktree(self) -> Worktree:
        return Worktree.of(open_project(self.root), self.run.ignored)

    def restore(self) -> list[str]:
        """Puts back all that is not the agent's to change. Returns why the step cannot stand."""
        self.restore_records()
        violations = self._restore_files()
        self._return_to_branch()
        if self.was_killed and not loop.differing(self.root, self._documents()):
            return violations
        return [*violations, *self._agreement_violations()]

    def restore_records(self) -> None:
        """Takes back every decision that was recorded since the step began."""
        with disk.locked(self.root):
            approved = dict.fromkeys(delivery_paths(self.root, self.run.block))
            loop.put_back(self.root, approved | self.before.records)

    def commit(self) -> str:
        message = f"Keystone step {self.before.iteration}: {self.before.stage}"
        return self.branch.commit(self.worktree().changes(), message)

    def undo(self, target: str) -> str | None:
        """Returns the ref that keeps what was undone, if anything was."""
        tip = self.commit()
        ref = self._keep(tip) if tip != target else None
        self.restore_documents()
        self.branch.go_back(target)
        return ref

    def restore_documents(self) -> None:
        """Git can neither keep nor put back one that it ignores."""
        documents = self._documents()
        for path in loop.differing(self.root, documents):
            if not ask(self.root, "--literal-pathspecs", "ls-files", "--", path):
                self.private.displace(self.root / path, Path(path).name)
        loop.put_back(self.root, documents)

    def keep_output(self) -> str:
        """Moves the agent's output into the project, without secrets, and returns it."""
        if not (self.private.is_there() and self.private.log.exists()):
            return ""
        output = mask(self.private.log.read_text(errors="replace"), self.private.secrets())
        log = self.root / loop.log_path(self.run, self.before.iteration)
        disk.replace_file(log, output.encode())
        return output

    def masked(self, text: str) -> str:
        return mask(text, self.private.secrets() if self.private.is_there() else secret_values())

    def close(self) -> None:
        loop.drop_checkpoint(self.root)
        self.private.close()

    def abandon(self) -> list[str]:
        """Restores nothing. Returns the `.env` files whose earlier versions stay in the folder."""
        changed = self._changed_env_files()
        for path in changed:
            self.private.preserve(path)
        self.close()
        return changed

    def _changed_env_files(self) -> list[str]:
        held = filter(self.private.holds, self.before.env_stamps)
        return [path for path in held if not self.private.matches(self.branch.top, path)]

    def _restore_files(self) -> list[str]:
        top, private, stamps = self.branch.top, self.private, self.before.env_stamps
        lost = [p for p in stamps if not private.holds(p) and stamp(top / p) != stamps[p]]
        env_files = self._changed_env_files()
        env_files += [path for path in git.env_files(top) if path not in stamps]
        for path in env_files:
            private.restore(top, path)
        settings = loop.differing(self.root, self.before.settings)
        for path in settings:
            private.displace(self.root / path, Path(path).name)
        loop.put_back(self.root, self.before.settings)
        violations = []
        if restored := [*env_files, *settings]:
            copy = f" (its version is in {private.displaced})" if private.displaced.exists() else ""
            violations.append(f"it changed {listed(restored)}, now restored{copy}")
        if lost:
            violations.append(f"it changed {listed(lost)}, NOT restored: {private.folder} is gone")
        return violations

    def _documents(self) -> Files:
        """As they stood, with a contract that has appeared since as absent."""
        contract = open_project(self.root).contract
        return ({contract: None} if contract else {}) | self.before.documents

    def _return_to_branch(self) -> None:
        """The agent's own commits stay if they are clean and on the branch. Its files all stay."""
        top, start, worktree = self.branch.top, self.run.head, self.worktree()
        now_on, at, base = git.current_branch(top), head(top), start
        for tip in set(filter(None, (at, resolve(top, self.branch.ref)))) - {start}:
            touched = git.touched_by_commits(top, start, tip)
            is_clean = git.is_ancestor(top, start, tip) and worktree.is_all_work(touched)
            if now_on == self.run.branch and (is_clean or self.was_killed):
                base = tip
            elif touched and not any(map(git.is_env_file, touched)):
                self._keep(tip)
        self.branch.attach(base)
        if now_on and now_on == self.run.origin and self.before.origin_tip:
            git.set_ref(top, f"refs/heads/{now_on}", self.before.origin_tip)

    def _agreement_violations(self) -> list[str]:
        project = open_project(self.root)
        try:
            changed = plan_changes(project, load_block(self.root))
            granted = concessions(read_agreement(project, project.plan))
        except KeystoneError as error:
            return [f"it damaged the plan or the contract: {error.cause}"]
        added = [f"it added {each}" for each in granted if each not in self.before.concessions]
        return [f"it changed the plan. {changed}", *added] if changed else added

    def _keep(self, commit: str) -> str:
        ref = f"{KEPT_REFS}/{self.run.id}/{self.before.iteration}-{commit[:7]}"
        git.set_ref(self.branch.top, ref, commit)
        return ref

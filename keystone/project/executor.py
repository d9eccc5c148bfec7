"""Running a project's commands against one tree. `gate` and every stage share this."""

import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from keystone.ecosystems.running.environment import project_env
from keystone.ecosystems.running.suite import run_suite
from keystone.model.commands import Suite
from keystone.model.results import CommandRun, SuiteRun
from keystone.model.verdict import Reason
from keystone.project.project import Project
from keystone.project.tree_watch import TreeWatch
from keystone.store import disk, receipts, telemetry
from keystone.store.products import save_products
from keystone.system.process import run_process
from keystone.text.clean import one_line
from keystone.text.secrets import mask, secret_values

# Called with the running command and its latest line of output.
Progress = Callable[[str, str], None]


class Executor:
    """One run: it has an id and a folder of logs, and ends with `finish`."""

    def __init__(
        self,
        project: Project,
        *,
        keep: bool = True,
        documents: tuple[str | None, ...] = (),
        progress: Progress | None = None,
    ) -> None:
        """Unless it is to `keep` its records, it writes only to the temporary folder."""
        self.project = project
        self.id = telemetry.new_id()
        self.secrets = secret_values()
        self._keep = keep
        self._progress = progress
        self._logs_made = 0
        self._root = project.root
        self._env: dict[str, str] = {}
        if keep:
            disk.make_home(project.root)
            self._logs = project.root / receipts.run_folder(self.id) / receipts.LOGS
        else:
            self._logs = Path(tempfile.gettempdir(), f"keystone-{self.id}")
        self.watch = TreeWatch(project.root, project.omissions(*documents))

    def run_tests(
        self,
        command: str,
        suite: Suite,
        *,
        coverage: bool = False,
        env: Mapping[str, str] | None = None,
        label: str = "test",
    ) -> SuiteRun:
        return run_suite(
            command,
            suite,
            root=self._root,
            log=self.new_log(label),
            timeout=self.project.config.timeout,
            coverage=coverage,
            env=self._env | dict(env or {}),
            progress=self._starting(command),
        )

    def run_command(self, command: str, label: str, folder: str = ".") -> CommandRun:
        """`label` names the log, and `folder` starts at the project root."""
        return run_process(
            command,
            cwd=self._root / folder,
            env=project_env(self._root / folder, self._root) | self._env,
            log=self.new_log(label),
            timeout=self.project.config.timeout,
            progress=self._starting(command),
        )

    @contextmanager
    def in_copy(self, root: Path, env: Mapping[str, str]) -> Iterator[None]:
        """Commands run in a copy of the project meanwhile, with `env` added to their own."""
        self._root, self._env = root, dict(env)
        try:
            yield
        finally:
            self._root, self._env = self.project.root, {}

    def finish(self) -> tuple[str, tuple[Reason, ...]]:
        """The fingerprint that the run was about, and `tree_changed` if it did not hold still."""
        settled = self.watch.settle()
        if self._keep:
            save_products(self.project.root, self.watch.products)
            receipts.prune_logs(self.project.root, self.project.config.keep_runs)
        return settled

    def show(self, what: str, detail: str) -> None:
        """Progress of work that is not one command."""
        if self._progress:
            self._progress(what, detail)

    def new_log(self, label: str) -> Path:
        with disk.writing(self._logs):
            self._logs.mkdir(mode=0o777 if self._keep else 0o700, parents=True, exist_ok=True)
            if not self._logs_made:
                receipts.spare_logs(self._logs, self)
        self._logs_made += 1
        return self._logs / f"{self._logs_made}-{label}.log"

    def _starting(self, command: str) -> Callable[[str], None] | None:
        found = {*self.secrets, *secret_values(command, env={})}
        self.secrets = tuple(sorted(found, key=len, reverse=True))
        if self._progress is None:
            return None
        report = partial(self._progress, one_line(mask(command, self.secrets)))
        report("")
        return report

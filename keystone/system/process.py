"""Running one shell command, with a time limit, leaving nothing behind."""

import atexit
import os
import selectors
import shutil
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from keystone.errors import KeystoneError
from keystone.model.results import CommandRun
from keystone.system.logs import LogWriter, telling_lines
from keystone.system.process_tree import ProcessTree
from keystone.system.signals import exit_status
from keystone.system.watchdog import watchdog
from keystone.text.secrets import mask, secret_values

CHUNK_BYTES = 64 * 1024
TICK_SECONDS = 0.05
DOT_BYTES, DOT_SECONDS = 64, 0.01
PROGRESS_SECONDS = 0.25
LINGER_SECONDS = 0.5  # for helpers that end by themselves just after the command does

Progress = Callable[[str], None]
Shell = subprocess.Popen[bytes]


def run_process(
    command: str,
    *,
    cwd: Path,
    env: Mapping[str, str],
    log: Path,
    timeout: float,
    stdin: bytes | None = None,
    progress: Progress | None = None,
    lock: Path | None = None,
) -> CommandRun:
    """Runs `command` in a session of its own, with its output, secrets masked, going to `log`.

    If we are killed meanwhile, `wait_for_watchdog(lock)` returns once the command has been ended.
    """
    secrets = secret_values(command, env=env)
    started = time.monotonic()
    try:
        log.parent.mkdir(parents=True, exist_ok=True)
        with log.open("wb") as file, _shell(command, cwd, env, stdin, lock) as (shell, processes):
            writer = LogWriter(file, secrets)
            output = _Output(shell, writer)
            status = _follow(shell, output, started + timeout, progress)
            duration = time.monotonic() - started
            leaked = status is not None and not output.drain(processes, LINGER_SECONDS)
            if leaked or status is None:
                processes.end()
                output.drain(processes, TICK_SECONDS)
            writer.finish()
        first_error, last_line = telling_lines(log)
    except OSError as error:
        subject = error.filename or f"the log {log}"  # a failed write names no file
        cause = f"Cannot use {subject}: {error.strerror}."
        raise KeystoneError(cause, "Check the permissions and the free space.") from error
    return CommandRun(
        command=mask(command, secrets),
        exit_status=status,
        duration=duration,
        log=str(log.absolute()),
        first_error=first_error,
        last_line=last_line,
        leaked=leaked,
    )


@contextmanager
def _shell(
    command: str, cwd: Path, env: Mapping[str, str], stdin: bytes | None, lock: Path | None
) -> Iterator[tuple[Shell, ProcessTree]]:
    with ExitStack() as stack:
        source = subprocess.DEVNULL
        if stdin is not None:  # a file, since a command that never reads would block a pipe
            file = stack.enter_context(tempfile.TemporaryFile())
            file.write(stdin)
            file.seek(0)
            source = file.fileno()
        watch = stack.enter_context(watchdog(lock))
        shell = stack.enter_context(_start(command, cwd, env, source))
        watch(shell.pid)
        processes = ProcessTree(shell.pid)
        atexit.register(processes.end)  # a daemon thread is stopped without unwinding
        stack.callback(atexit.unregister, processes.end)
        stack.callback(processes.end)
        yield shell, processes


def _start(command: str, cwd: Path, env: Mapping[str, str], stdin: int) -> Shell:
    try:
        return subprocess.Popen(
            [shutil.which("bash") or "/bin/sh", "-c", command],
            cwd=cwd,
            env=env,
            stdin=stdin,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )
    except (OSError, ValueError) as error:
        cause = f"Cannot start a command in {cwd}: {getattr(error, 'strerror', error)}."
        raise KeystoneError(cause, "Check the command, and that the folder exists.") from error


class _Output:
    """Moves what the command prints into the log."""

    def __init__(self, shell: Shell, writer: LogWriter) -> None:
        assert shell.stdout
        self.writer = writer
        self.is_open = True
        self._pipe = shell.stdout.fileno()
        self._selector = selectors.PollSelector()
        self._selector.register(self._pipe, selectors.EVENT_READ)

    def pump(self) -> None:
        if self._selector.select(TICK_SECONDS):
            chunk = os.read(self._pipe, CHUNK_BYTES)
            self.is_open = bool(chunk)
            self.writer.write(chunk)
            if 0 < len(chunk) <= DOT_BYTES:  # to wake for each test's dot slows a fast suite
                time.sleep(DOT_SECONDS)

    def drain(self, processes: ProcessTree, seconds: float) -> bool:
        """Moves what is left, for a short while. Says whether every process had ended by then."""
        deadline = time.monotonic() + seconds
        while self.is_open and time.monotonic() < deadline:
            self.pump()
        return processes.wait(deadline - time.monotonic())


def _follow(
    shell: Shell, output: _Output, deadline: float, progress: Progress | None
) -> int | None:
    """The exit status, or None at the time limit."""
    next_progress = 0.0
    while (status := shell.poll()) is None:
        now = time.monotonic()
        if now >= deadline:
            return None
        if not threading.main_thread().is_alive():  # signals reach only the main thread
            raise KeyboardInterrupt
        if output.is_open:
            output.pump()
        else:
            with suppress(subprocess.TimeoutExpired):
                shell.wait(TICK_SECONDS)
        if progress and now >= next_progress:
            progress(output.writer.latest_line())
            next_progress = now + PROGRESS_SECONDS
    return status if status >= 0 else exit_status(-status)

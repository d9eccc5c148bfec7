"""Which hooks are in place, and whether they can start Keystone."""

import os
import shlex
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from keystone.agents import git_hook
from keystone.agents.hosts.protocol import Host
from keystone.agents.hosts.registry import HOSTS
from keystone.agents.install import GIT
from keystone.agents.install_settings import hook_commands
from keystone.ecosystems.registry import ECOSYSTEMS
from keystone.errors import KeystoneError
from keystone.model.doctor import Hooks
from keystone.text.files import read_text

START_SECONDS = 30

_CANNOT_START = "in place, but cannot start `keystone`"


def installed_hooks(root: Path) -> Iterator[Hooks]:
    for host in (host for host in HOSTS.values() if (root / host.settings).is_file()):
        try:
            found = hook_commands(host, read_text(root / host.settings, host.settings))
        except KeystoneError as error:
            yield Hooks(host.name, False, error.cause, error.fix)
        else:
            yield from [_of_host(root, host, found)] if found else ()
    with suppress(KeystoneError):  # there is no git here, or its hooks are switched off
        if hook := git_hook.installed_at(root):
            yield _of_git(hook)


def _of_git(hook: Path) -> Hooks:
    """It is only read, since running it would run the hook that was there before it."""
    if not os.access(hook, os.X_OK):
        fix = f"Run `chmod +x {shlex.quote(str(hook))}`."
        return Hooks(GIT, False, "the pre-push hook is not executable", fix)
    if not (shutil.which("keystone") or shutil.which(git_hook.python_of(hook))):
        return Hooks(GIT, False, _CANNOT_START, _install(GIT))
    return Hooks(GIT, True)


def _of_host(root: Path, host: Host, found: dict[str, str]) -> Hooks:
    if lacking := [name for event, name in host.event_names().items() if event not in found]:
        return Hooks(host.name, False, f"no hook on {', '.join(lacking)}", _install(host.name))
    asking = {
        line.replace(host.call(x).removeprefix("keystone"), " --version")
        for x, line in found.items()
    }
    if not all(_starts(line, root, host) for line in asking):
        fix = f"Put `keystone` on PATH, or correct the hooks in {host.settings}."
        return Hooks(host.name, False, _CANNOT_START, fix)
    return Hooks(host.name, True)


def _starts(line: str, root: Path, host: Host) -> bool:
    """The line asks only for the version, since a hook itself may record a session."""
    read_only = {name: value for x in ECOSYSTEMS for name, value in x.running.variables.items()}
    env = {**os.environ, **read_only, f"{host.name.upper()}_PROJECT_DIR": str(root)}
    try:
        done = subprocess.run(
            ["/bin/sh", "-c", line],
            cwd=root,
            env=env,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=START_SECONDS,
        )
    except subprocess.TimeoutExpired:
        return False
    return done.stdout.startswith(b"keystone ")


def _install(name: str) -> str:
    return f"Run `keystone install {name}`."

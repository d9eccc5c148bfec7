"""`install` and `uninstall`: our hooks in a host's settings, and the skill file beside them."""

import os
import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from keystone.agents import git_hook
from keystone.agents.hosts.protocol import Host
from keystone.agents.hosts.registry import HOSTS
from keystone.agents.install_settings import has_hooks, with_hooks, without_hooks
from keystone.errors import KeystoneError, UsageError
from keystone.store import disk
from keystone.text.files import read_bytes

GIT = "git"
TARGETS = (*HOSTS, GIT)

_SKILL = Path(__file__).with_name("plugin") / "skills/keystone/SKILL.md"
_SKILL_MARK = "<!-- `keystone install` maintains this file."


class Outcome(Struct, frozen=True):
    """Field names are the keys of the `--json` output."""

    host: str
    dry_run: bool
    changes: tuple[str, ...]
    notes: tuple[str, ...] = ()


class _Change(Struct, frozen=True):
    path: str
    text: str | None  # None removes the file
    summary: str


def install(root: Path, name: str, dry_run: bool) -> Outcome:
    if name == GIT:
        return Outcome(name, dry_run, git_hook.install(root, dry_run))
    host = _host(name)
    changes = _apply(root, list(_installation(root, host)), dry_run)
    return Outcome(name, dry_run, changes, tuple(_advice(root, host)))


def uninstall(root: Path, name: str, dry_run: bool) -> Outcome:
    if name == GIT:
        return Outcome(name, dry_run, git_hook.uninstall(root, dry_run))
    return Outcome(name, dry_run, _apply(root, list(_removal(root, _host(name))), dry_run))


def _host(name: str) -> Host:
    if name not in HOSTS:
        raise UsageError(f"There are no hooks for {name}.", f"Use one of {', '.join(TARGETS)}.")
    return HOSTS[name]


def _installation(root: Path, host: Host) -> Iterator[_Change]:
    before = _read(root, host.settings)
    after = with_hooks(host, before)
    # Taking our hooks out leaves no empty file, list or object, so one that was there is noted.
    if not (host.own_file() or has_hooks(host, before)) and without_hooks(host, after) != before:
        yield _Change(_copy_path(host), before, "the settings as they were, for uninstall")
    yield _Change(host.settings, after, "hooks on start, on stop and before a tool")
    if not _has_own_skill(root, host):
        yield _Change(_skill_path(host), _SKILL.read_text("utf-8"), "the skill")


def _removal(root: Path, host: Host) -> Iterator[_Change]:
    now, copy = _read(root, host.settings), _read(root, _copy_path(host))
    is_untouched = copy is not None and with_hooks(host, copy) == now
    after = copy if is_untouched else without_hooks(host, now)
    yield _Change(host.settings, after, "removed" if after is None else "our hooks are gone")
    yield _Change(_copy_path(host), None, "removed")
    if not _has_own_skill(root, host) and not _shares_skill(root, host):
        yield _Change(_skill_path(host), None, "removed")


def _advice(root: Path, host: Host) -> Iterator[str]:
    if _has_own_skill(root, host):
        yield f"{_skill_path(host)} is your own, and was left as it is."
    if not shutil.which("keystone"):
        yield "The hooks call `keystone`, which is not on PATH. Put it there."
    if host.after_install:
        yield host.after_install


def _copy_path(host: Host) -> str:
    return f"{host.settings}.before-keystone"


def _skill_path(host: Host) -> str:
    return f"{host.skills}/keystone/SKILL.md"


def _has_own_skill(root: Path, host: Host) -> bool:
    text = _read(root, _skill_path(host))
    return text is not None and _SKILL_MARK not in text


def _shares_skill(root: Path, host: Host) -> bool:
    """Whether another host that has our hooks reads the same folder, perhaps through a link."""
    folder = (root / host.skills).resolve()
    others = (each for each in HOSTS.values() if each is not host)
    return any(
        (root / other.skills).resolve() == folder and _is_installed(root, other) for other in others
    )


def _is_installed(root: Path, host: Host) -> bool:
    text = _read(root, host.settings)
    try:
        return has_hooks(host, text)
    except KeystoneError:  # it may have gained a comment since
        return f"keystone hook {host.name}" in (text or "")


def _read(root: Path, path: str) -> str | None:
    """Line ends, a byte-order mark and stray bytes are all kept, to be written back."""
    if not (root / path).exists():
        return None
    return read_bytes(root / path, path).decode(errors="surrogateescape")


def _apply(root: Path, wanted: list[_Change], dry_run: bool) -> tuple[str, ...]:
    changes = [change for change in wanted if change.text != _read(root, change.path)]
    for change in () if dry_run else changes:
        if change.text is None:
            _delete(root, Path(change.path))
        else:
            disk.replace_file(root / change.path, change.text.encode(errors="surrogateescape"))
    return tuple(f"{change.path}: {change.summary}" for change in changes)


def _delete(root: Path, path: Path) -> None:
    """With the folders that this leaves empty."""
    with disk.writing(path):
        os.unlink(os.path.realpath(root / path))
    with suppress(OSError):
        for folder in path.parents[:-1]:
            (root / folder).rmdir()

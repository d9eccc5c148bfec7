"""Git's pre-push hook: no ref is pushed unless a green full gate covers its tip."""

import os
import re
import shlex
import sys
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from pathlib import Path

from keystone.errors import KeystoneError, RefusedError
from keystone.gates.memos import HOOK, KEPT_HOOK, full_run, stale_gate
from keystone.model.config import CONFIG_FILE
from keystone.project.project import open_project
from keystone.store import disk
from keystone.store.config import load_config
from keystone.store.history import HISTORY
from keystone.text.patterns import regex
from keystone.vcs.git import ask, git, top_level
from keystone.vcs.history import head, resolve
from keystone.vcs.trunk import TRUNKS

_TEMPLATE = Path(__file__).with_name("pre-push.sh")
_MARK = b"# keystone-pre-push: "
_PROJECTS = regex(r"^for project in (.*); do$", re.M)
_NOT_CODE = ("refs/notes/", "refs/keystone/")


def install(root: Path, dry_run: bool) -> tuple[str, ...]:
    """Writes the hook. One that was there is kept, and runs first."""
    hook, project = _hook_and_project(root)
    scope, _, folder = (ask(root, "config", "--show-scope", "core.hooksPath") or "").partition("\t")
    if scope in ("global", "system") and folder.startswith(("/", "~")):
        cause = f"core.hooksPath gives {folder} to all your repositories, and each would be gated."
        raise KeystoneError(cause, "Run `git config core.hooksPath FOLDER` here, then install.")
    kept = hook.with_name(KEPT_HOOK)
    projects = _projects_in(hook)
    is_foreign = os.path.lexists(hook) and not projects
    if is_foreign and os.path.lexists(kept):
        cause = f"Both {hook} and {kept} exist, and neither is Keystone's."
        raise KeystoneError(cause, "Remove or merge one of them, then install again.")
    script = _script(sorted({*projects, project}))
    if projects and hook.read_bytes() == script and os.access(hook, os.X_OK):
        return ()
    if not dry_run:
        with disk.writing(hook):
            if is_foreign:
                hook.rename(kept)
            _write(hook, script)
    keeping = [f"{_shown(kept, root)}: the earlier hook, which still runs first"] * is_foreign
    return (*keeping, f"{_shown(hook, root)}: refuses a push without a green full gate")


def uninstall(root: Path, dry_run: bool) -> tuple[str, ...]:
    hook, project = _hook_and_project(root)
    kept = hook.with_name(KEPT_HOOK)
    projects = _projects_in(hook)
    if project not in projects:
        return ()
    others = [each for each in projects if each != project]
    has_kept = os.path.lexists(kept)
    if not dry_run:
        with disk.writing(hook):
            if others:
                _write(hook, _script(others))
            elif has_kept:
                kept.replace(hook)
            else:
                hook.unlink()
    outcome = "the earlier hook is back" if has_kept else "removed"
    return (f"{_shown(hook, root)}: {f'no longer checks {project}' if others else outcome}",)


def installed_at(root: Path) -> Path | None:
    hook, project = _hook_and_project(root)
    return hook if project in _projects_in(hook) else None


def python_of(hook: Path) -> str:
    """The Python that the hook falls back on."""
    named = re.search(r"(?m)^python=(.*)", os.fsdecode(hook.read_bytes()))
    return "".join(shlex.split(named[1])) if named else ""


def pre_push(root: Path, stdin_text: str) -> None:
    """`stdin_text` is what git gives the hook. Raises `RefusedError`."""
    guarded = load_config(root).guarded_branches
    for ref, commit in _pushed(root, stdin_text):
        is_branch = not ref.startswith("refs/")
        if is_branch and guarded and not any(fnmatchcase(ref, each) for each in guarded):
            continue
        why = stale_gate(open_project(root), commit)
        if why and all(stale_gate(open_project(other), commit) for other in _in_worktrees(root)):
            first = "" if commit == head(root) else f"Check out {commit[:7]}, then "
            command = full_run(open_project(root))
            fix = f"{first}run `{command}` with everything committed, and push again."
            if is_branch and not guarded and ref not in TRUNKS:
                fix += (
                    f' To push unfinished work, set `[push] branches = ["main"]` in {CONFIG_FILE}.'
                )
            raise RefusedError(f"{ref} was not pushed. {why}", fix[0].upper() + fix[1:])


def _pushed(root: Path, stdin_text: str) -> Iterator[tuple[str, str]]:
    """Each remote ref with the commit that it is to get. A tag counts as what it points at."""
    for line in filter(str.strip, stdin_text.split("\n")):
        fields = line.rsplit(maxsplit=3)  # the local name may hold spaces, as `HEAD@{1 day ago}`
        if len(fields) != 4 or not re.fullmatch(r"[0-9a-f]{40,64}", fields[1]):
            cause = f"This is not a line that git gives a pre-push hook: {line[:100]}"
            raise KeystoneError(cause, "To check by hand, run `keystone check --push`.")
        _, tip, ref, _ = fields
        is_deletion = not tip.strip("0")
        if not is_deletion and not ref.startswith(_NOT_CODE):
            if commit := resolve(root, tip):
                yield ref.removeprefix("refs/heads/"), commit
            else:
                git(root, "cat-file", "-t", tip)  # fails unless it is a lone file, such as a key


def _in_worktrees(root: Path) -> Iterator[Path]:
    """The same project in the repository's other worktrees, where a ref may have been gated."""
    inside = root.relative_to(top_level(root) or root)
    listing = git(root, "worktree", "list", "--porcelain")  # `-z` would need git 2.36
    for entry in os.fsdecode(listing).split("\n"):
        other = Path(entry.removeprefix("worktree ")) / inside
        if entry.startswith("worktree ") and other != root and (other / HISTORY).is_file():
            yield other


def _hook_and_project(root: Path) -> tuple[Path, str]:
    top = top_level(root)
    if top is None:
        raise KeystoneError(f"{root} is not in a git repository.", "Run `git init` first.")
    folder = top / os.fsdecode(git(top, "rev-parse", "--git-path", "hooks")).rstrip("\n")
    if folder.exists() and not folder.is_dir():
        cause = f"core.hooksPath is {folder}, which switches git's hooks off."
        raise KeystoneError(cause, "Run `git config --unset core.hooksPath`, or name a folder.")
    return folder / HOOK, os.path.relpath(root, top)


def _projects_in(hook: Path) -> list[str]:
    """The project folders that our hook checks; none if the hook is not ours."""
    content = hook.read_bytes() if hook.is_file() else b""
    listed = _PROJECTS.search(os.fsdecode(content)) if _MARK in content else None
    return shlex.split(listed[1]) if listed else []


def _script(projects: Sequence[str]) -> bytes:
    text = _TEMPLATE.read_text().replace("@PYTHON@", shlex.quote(sys.executable))
    return os.fsencode(text.replace("@PROJECTS@", shlex.join(projects)))


def _write(hook: Path, script: bytes) -> None:
    disk.replace_file(hook, script)
    hook.chmod(0o755)


def _shown(path: Path, root: Path) -> Path:
    return path.relative_to(root) if path.is_relative_to(root) else path

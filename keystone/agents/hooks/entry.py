"""`keystone hook HOST EVENT`."""

import sys

from keystone.errors import EXIT_OK
from keystone.store.layout import find_root


def run_hook(args: list[str]) -> int:
    if args[:2] == ["git", "pre-push"]:
        from pathlib import Path

        from keystone.agents import git_hook

        git_hook.pre_push(Path(find_root()), sys.stdin.buffer.read().decode(errors="replace"))
    return EXIT_OK

"""Node, run by npm, pnpm, Yarn or Bun."""

import re

from keystone.ecosystems.commands.expand import expand
from keystone.ecosystems.commands.folder import Folder
from keystone.ecosystems.commands.protocol import Found
from keystone.ecosystems.commands.rewriting import rewriting_part
from keystone.ecosystems.commands.wrappers import unwrap
from keystone.ecosystems.javascript.package_scripts import (
    MANAGERS,
    MANIFEST,
    dependencies_in,
    scripts_in,
)
from keystone.model.commands import Kind

_LOCKFILES = {
    "pnpm-lock.yaml": "pnpm",
    "bun.lock": "bun",
    "bun.lockb": "bun",
    "yarn.lock": "yarn",
    "package-lock.json": "npm",
    "pnpm-workspace.yaml": "pnpm",
}
_SCRIPTS = {
    Kind.TEST: ("test", "test:unit", "test:run", "test:ci"),
    Kind.LINT: ("lint", "lint:check", "check:lint"),
    Kind.TYPECHECK: ("typecheck", "type-check", "check-types", "check:types", "test:types", "tsc"),
    Kind.BUILD: ("build",),
    Kind.E2E: ("test:e2e", "e2e", "test-e2e", "e2e:test"),
}
# The tool to start when no script does: its package, its settings and its command.
_TOOLS = {
    Kind.LINT: ("eslint", ("eslint.config.*", ".eslintrc*"), "eslint ."),
    Kind.TYPECHECK: ("typescript", ("tsconfig.json",), "tsc --noEmit"),
    Kind.E2E: ("@playwright/test", ("playwright.config.*",), "playwright test"),
}
_EXEC = {"npm": "npx --no-install", "pnpm": "pnpm exec", "yarn": "yarn run", "bun": "bun run"}


def find(folder: Folder, kind: Kind) -> Found | None:
    if kind not in _SCRIPTS or not folder.has(MANIFEST):
        return None
    tool = _tool(folder, kind)
    if kind is Kind.E2E and not folder.sign(*_TOOLS[kind][1]):
        return None
    scripts = scripts_in(folder)
    found = [_script(folder, kind, name) for name in _SCRIPTS[kind] if name in scripts]
    read_only = [script for script in found if not rewriting_part(script.command, folder)]
    return next(iter(read_only or found), tool)


def _manager(folder: Folder) -> str:
    for place in folder.upward():
        named = str(place.json(MANIFEST).get("packageManager")).partition("@")[0]
        if named in MANAGERS:
            return named
        if lockfile := place.first(*_LOCKFILES):
            return _LOCKFILES[lockfile]
    return "npm"


def _script(folder: Folder, kind: Kind, name: str) -> Found:
    manager = _manager(folder)
    command = f"{_prefix(kind)}{manager} run {name}"
    last = [unwrap(step.simple.words) for step in expand(command, folder)[-1:]]
    direct = re.search(r"\b(?:eslint|ruff) [^;&|]*$", scripts_in(folder)[name])
    if direct and last and "--fix" in last[0]:  # of two contrary flags, the last wins
        command += " -- --no-fix" if manager == "npm" else " --no-fix"
    text = folder.text(MANIFEST)
    position = text.find(f'"{name}"', max(text.find('"scripts"'), 0))
    line = text.count("\n", 0, max(position, 0)) + 1
    return Found(command, f"{folder.shown(MANIFEST)}:{line}")


def _tool(folder: Folder, kind: Kind) -> Found | None:
    if kind not in _TOOLS:
        return None
    package, settings, command = _TOOLS[kind]
    origin = folder.sign(*settings)
    if not origin or not any(package in dependencies_in(place) for place in folder.upward()):
        return None
    # A tsconfig that only points at other projects would check nothing, and pass.
    if kind is Kind.TYPECHECK and folder.search(r'"(?:files|include)"\s*:\s*\[\s*\]', *settings):
        return None
    return Found(f"{_prefix(kind)}{_EXEC[_manager(folder)]} {command}", origin, last_resort=True)


def _prefix(kind: Kind) -> str:
    """CI keeps a runner from watching. A build is spared it: some then fail on any warning."""
    return "CI=true " if kind in (Kind.TEST, Kind.E2E) else ""

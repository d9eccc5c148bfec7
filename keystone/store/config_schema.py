"""What `config.toml` may hold. Anything else is an error, so that a typo is never ignored."""

import posixpath
from collections.abc import Sequence

from keystone.model.commands import Kind
from keystone.model.config import CONFIG_FILE, Config, Declared, SuiteConfig
from keystone.store.toml_table import Table

VERSION = 1
MAX_TIMEOUT = 7 * 24 * 3600
MAX_KEPT_RUNS = 100_000

_GATES = ("lint", "typecheck", "build", "unit", "e2e")
_RESERVABLE = ("approve", "waive", "review")
_TABLES = {
    "commands": tuple(kind.value for kind in Kind),
    "reports": ("results", "coverage"),
    "run": ("timeout", "keep"),
    "plan": ("headings",),
    "verify": ("strength", "strength_budget"),
    "gate": ("require", "critical", "frontend"),
    "review": ("require_gate",),
    "push": ("branches",),
    "agents": ("reserve", "require_gate"),
    "fleet": ("setup",),
}
_TOP_KEYS = ("version", "workflow", "suite", *_TABLES)
_SUITE_KEYS = ("name", "folder", "commands", "reports", *_TABLES["commands"], "results")
# Likely guesses that are not spelt like the key.
_SYNONYMS = {
    "unit": "test",
    "command": "test",
    "path": "folder",
    "dir": "folder",
    "directory": "folder",
    "cwd": "folder",
    "junit": "results",
}


def parse_config(text: str) -> Config:
    top = Table.parse(text, CONFIG_FILE)
    top.check_version(VERSION)
    _check_keys(top, _TOP_KEYS)
    run, verify, gate = (_section(top, name) for name in ("run", "verify", "gate"))
    default = Config()
    workflow = top.text("workflow", default.workflow)
    if not workflow:
        raise top.error("workflow", "is empty", "Name a workflow, or remove the line.")
    return Config(
        suites=_suites(top),
        workflow=workflow,
        timeout=run.number("timeout", default.timeout, MAX_TIMEOUT),
        keep_runs=int(run.number("keep", default.keep_runs, MAX_KEPT_RUNS, whole=True)),
        plan_headings=_section(top, "plan").texts("headings"),
        strength=verify.flag("strength", default.strength),
        strength_budget=verify.number("strength_budget", default.strength_budget, MAX_TIMEOUT),
        required_gates=gate.texts("require", _GATES),
        critical_paths=gate.texts("critical"),
        frontend_paths=gate.texts("frontend"),
        review_needs_gate=_section(top, "review").flag("require_gate", default.review_needs_gate),
        agents_need_gate=_section(top, "agents").flag("require_gate", default.agents_need_gate),
        guarded_branches=_section(top, "push").texts("branches"),
        fleet_setup=_section(top, "fleet").text("setup", ""),
        reserved=_section(top, "agents").texts("reserve", _RESERVABLE),
    )


def _section(parent: Table, name: str) -> Table:
    return _check_keys(parent.table(name), _TABLES[name])


def _check_keys(table: Table, known: Sequence[str]) -> Table:
    return table.only(known, lambda key: _suggestion(key.lower(), known))


def _suggestion(key: str, known: Sequence[str]) -> str:
    from difflib import get_close_matches

    if _SYNONYMS.get(key) in known:
        key = _SYNONYMS[key]
    homes = {name: f"under [{table}]" for table in reversed(_TABLES) for name in _TABLES[table]}
    homes |= dict.fromkeys(("version", "workflow"), "at the top, before any table")
    if key in homes and key not in known:
        return f"Put `{key}` {homes[key]}."
    if close := get_close_matches(key, known, n=1):
        return f"Did you mean `{close[0]}`?"
    if close := get_close_matches(key, homes, n=1):
        return f"Did you mean `{close[0]}` {homes[close[0]]}?"
    return f"Remove it. The keys here are: {', '.join(known)}."


def _suites(top: Table) -> tuple[SuiteConfig, ...]:
    entries = top.tables("suite")
    if not entries:
        return (_suite(top, "", "."),)
    for name in ("commands", "reports"):
        if top.table(name).values:
            fix = f'Write [suite.{name}] for the suite above, or add a [[suite]] with folder = "."'
            raise top.error(name, "cannot stand beside [[suite]] entries", fix)
    suites: dict[str, SuiteConfig] = {}
    for entry in entries:
        _check_keys(entry, _SUITE_KEYS)
        folder = posixpath.normpath(entry.text("folder", ".").replace("\\", "/"))
        if folder.split("/")[0] in ("", ".."):
            raise entry.error("folder", "is outside the project", "Give a path below the root.")
        name = entry.text("name", "") or folder
        if name in suites:
            raise entry.error("name", "is that of an earlier suite", "Give each suite its own.")
        suites[name] = _suite(entry, name, folder)
    return tuple(suites.values())


def _suite(entry: Table, name: str, folder: str) -> SuiteConfig:
    commands, reports = _section(entry, "commands"), _section(entry, "reports")
    declared = {}
    for kind in Kind:
        table = _holder(kind.value, entry, commands)
        if kind in table.values:
            declared[kind] = _command(table, kind.value)
    results = _holder("results", entry, reports).texts("results")
    return SuiteConfig(name, folder, declared, results, reports.texts("coverage"))


def _command(table: Table, key: str) -> Declared:
    text = table.text(key, "")
    if "\xa0" in text:  # pasted from a web page; the shell would not split words there
        raise table.error(key, "holds a no-break space", "Type the command's spaces again.")
    return Declared(text, table.origin(key))


def _holder(key: str, entry: Table, section: Table) -> Table:
    """A suite may give a key directly or in its own table, but not in both."""
    if key in entry.values and key in section.values:
        raise section.error(key, f"is also given at {entry.origin(key)}", "Remove one of the two.")
    return entry if key in entry.values else section

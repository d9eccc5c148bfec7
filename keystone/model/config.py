"""The settings in `.keystone/config.toml`."""

from msgspec import Struct

from keystone.model.commands import Kind

CONFIG_FILE = ".keystone/config.toml"


class Declared(Struct, frozen=True):
    """A command as the config gives it. Empty text says that the project has no such command."""

    text: str
    origin: str  # `.keystone/config.toml:4`


class SuiteConfig(Struct, frozen=True):
    """One `[[suite]]` entry, or the top-level `[commands]` and `[reports]` tables."""

    name: str = ""
    folder: str = "."
    commands: dict[Kind, Declared] = {}
    result_files: tuple[str, ...] = ()
    coverage_files: tuple[str, ...] = ()


class Config(Struct, frozen=True):
    suites: tuple[SuiteConfig, ...] = (SuiteConfig(),)
    workflow: str = "default"  # workflow
    timeout: float = 1800  # run.timeout: seconds for each command
    keep_runs: int = 20  # run.keep: how many runs keep their logs
    plan_headings: tuple[str, ...] = ()  # plan.headings
    strength: bool = False  # verify.strength
    strength_budget: float = 300  # verify.strength_budget: seconds for all the mutants
    required_gates: tuple[str, ...] = ()  # gate.require
    critical_paths: tuple[str, ...] = ()  # gate.critical: gitignore patterns after the built-in
    frontend_paths: tuple[str, ...] = ()  # gate.frontend: likewise
    review_needs_gate: bool = False  # review.require_gate
    agents_need_gate: bool = True  # agents.require_gate
    guarded_branches: tuple[str, ...] = ()  # push.branches: patterns; none stands for all
    fleet_setup: str = ""  # fleet.setup: the command that prepares a job's worktree
    reserved: tuple[str, ...] = ()  # agents.reserve: of `approve`, `waive` and `review`

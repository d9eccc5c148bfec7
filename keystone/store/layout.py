"""Where a project's root is, and what lies under `.keystone/`.

The fast paths import this module, so it uses `os.path` rather than `pathlib`.
"""

import os

from keystone.errors import KeystoneError

HOME = ".keystone"
STATE = f"{HOME}/state.json"
BLOCK = f"{HOME}/block.json"
BRANCH = f"{HOME}/branch.json"
PARKED = f"{HOME}/parked"
PLANS = f"{HOME}/plans"
REQUIREMENTS = f"{HOME}/requirements"
PRODUCTS = f"{HOME}/products.json"
LOCK = f"{HOME}/lock"
BASELINES = f"{HOME}/baselines"
OLD_CONTRACTS = f"{HOME}/contracts"
EVENTS = f"{HOME}/telemetry/events"
RUNS = f"{HOME}/runs"
SHARED = f"{HOME}/shared"
ORIGIN = f"{HOME}/origin.json"
CONTRACT = f"{HOME}/test_contract.md"
GITIGNORE = f"{HOME}/.gitignore"

ROOT_VARIABLE = "KEYSTONE_PROJECT_ROOT"

Root = str | os.PathLike[str]


def find_root(given: Root | None = None) -> str:
    """The root that was asked for, or else the one that holds the current folder."""
    chosen = given or os.environ.get(ROOT_VARIABLE)
    if not chosen:
        return nearest_root(os.getcwd())
    if not os.path.isdir(chosen):
        source = "--project-root" if given else ROOT_VARIABLE
        raise KeystoneError(f"{source}: {chosen} is not a folder.", "Name the project's folder.")
    return os.path.realpath(chosen)


def nearest_root(start: Root) -> str:
    """The nearest folder with `.keystone/` up to git's top level, else that, else `start`."""
    folder = start = os.path.realpath(start)
    while not (os.path.isdir(f"{folder}/{HOME}") or os.path.exists(f"{folder}/.git")):
        folder, child = os.path.dirname(folder), folder
        if folder == child:
            return start
    return folder


def has_state(root: Root) -> bool:
    return os.path.lexists(f"{root}/{STATE}")


def seal_record(block: str) -> str:
    return f"{PLANS}/{block}.json"

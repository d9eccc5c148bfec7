"""pytest and unittest, which report through the `sitecustomize` module in `injected/`."""

import os
import shlex
from pathlib import Path

from msgspec.structs import replace

from keystone.ecosystems.python.coverage import read_coverage
from keystone.ecosystems.python.other_copies import other_copies
from keystone.ecosystems.running.journal import open_journals, read_journals
from keystone.ecosystems.running.nested import nested_worktrees
from keystone.ecosystems.running.protocol import Launch, Report
from keystone.ecosystems.running.scripts import script_text
from keystone.ecosystems.running.shims.keep import keep_entry

INJECTED = Path(__file__).with_name("injected")
PROGRAMS = ("python", "python3", "pytest", "coverage", "uv", "poetry", "pdm", "pipenv")


def prepare(launch: Launch) -> Launch:
    # pytest would stop at the second module of one name, so dropping results would be too late.
    if ignored := shlex.join(f"--ignore={place}" for place in nested_worktrees(launch.root)):
        options = f"{launch.env.get('PYTEST_ADDOPTS', '')} {ignored}"
        launch = replace(launch, env=launch.env | {"PYTEST_ADDOPTS": options})
    return keep_entry(open_journals(launch), "PYTHONPATH", str(INJECTED), os.pathsep, PROGRAMS)


def collect(launch: Launch) -> list[Report]:
    reports = read_journals(launch, "pytest", "unittest")
    if reports:
        reports[0] = replace(reports[0], other_copies=tuple(other_copies(launch, "tested")))
    elif copies := tuple(other_copies(launch, "imported")):
        from keystone.ecosystems.running.console import is_out_of_sight

        # tox and its like have libraries of their own, and the project may be one of those.
        return (
            [] if is_out_of_sight(script_text(launch)) else [Report("python", other_copies=copies)]
        )
    if reports and launch.coverage:
        reports[0] = replace(reports[0], coverage=read_coverage(launch, reports))
    return reports

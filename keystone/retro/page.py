"""Gathering what only the HTML page shows: the workflow, and the latest blocks' steps."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from keystone.errors import KeystoneError
from keystone.machine.load import load_workflow
from keystone.model.config import Config
from keystone.model.retro import Retro
from keystone.model.workflow import Workflow
from keystone.reports.retro.html import retro_html
from keystone.retro.timelines import timelines_of
from keystone.store import layout
from keystone.store.config import load_config
from keystone.store.events import History
from keystone.store.state_view import load_state


def retro_page(retro: Retro, roots: Sequence[Path]) -> str:
    timelines = timelines_of(History(roots), retro.figures.blocks.latest)
    return retro_html(retro, _workflow(roots[0]), timelines)


def _workflow(root: Path) -> Workflow:
    """A history is still worth reading when the project's settings are broken."""
    with suppress(KeystoneError):
        chosen = load_state(root).workflow if layout.has_state(root) else None
        return load_workflow(root, chosen or load_config(root).workflow)
    return load_workflow(root, Config().workflow)

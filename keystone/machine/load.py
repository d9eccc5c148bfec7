"""Finding a workflow by name or path."""

from functools import cache
from pathlib import Path

from keystone.errors import KeystoneError
from keystone.machine.definition import BUILT_IN as BUILT_IN
from keystone.machine.definition import define
from keystone.machine.soundness import check_graph
from keystone.model.workflow import Workflow
from keystone.store.toml_table import Table
from keystone.text.files import read_text


def load_workflow(root: Path, name: str) -> Workflow:
    """A built-in workflow, or a file whose path starts at the project root."""
    if name in BUILT_IN:
        return _built_in(name)
    if not (root / name).is_file():
        fix = f"Use {' or '.join(BUILT_IN)}, or the path of a TOML file from the project root."
        raise KeystoneError(f"There is no workflow {name}.", fix)
    return parse_workflow(read_text(root / name, name), name)


def parse_workflow(text: str, name: str) -> Workflow:
    workflow = define(Table.parse(text, name), _built_in)
    check_graph(workflow)
    return workflow


@cache
def _built_in(name: str) -> Workflow:
    package = Path(__file__).parents[1]
    # A wheel carries the files inside the package; a checkout has them beside it.
    folder = package / "_workflows"
    folder = folder if folder.is_dir() else package.parent / "workflows"
    return parse_workflow((folder / f"{name}.toml").read_text(encoding="utf-8"), name)

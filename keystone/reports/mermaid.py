"""A workflow as a Mermaid state diagram."""

from keystone.machine.engine import routes_of
from keystone.model.workflow import DONE, Workflow


def mermaid(workflow: Workflow) -> str:
    # Mermaid refuses a hyphen in a state's id, so each stage gets an alias.
    alias = {name: f"s{number}" for number, name in enumerate(workflow.stages)}
    lines = [f'state "{name}" as {short}' for name, short in alias.items()]
    alias[DONE] = "[*]"
    for first in dict.fromkeys(workflow.entry.values()):
        modes = [mode for mode, stage in workflow.entry.items() if stage == first]
        lines.append(f"[*] --> {alias[first]}: {', '.join(modes)}")
    for stage, route in routes_of(workflow):
        label = f"{route.decision} ({route.when})" if route.when else route.decision
        lines.append(f"{alias[stage]} --> {alias[route.to]}: {label}")
    return "\n    ".join(["stateDiagram-v2", *lines])

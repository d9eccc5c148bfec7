"""`state.json` as the typed record that the stages read."""

from pathlib import Path

import msgspec

from keystone.errors import KeystoneError
from keystone.model.state import State
from keystone.store import layout, state_keys
from keystone.store.state import read_values


def load_state(root: Path) -> State:
    values = read_values(root)
    if problems := state_keys.problems(values):
        name, problem = next(iter(problems.items()))
        fix = f"Correct it with `keystone state set {name} VALUE`."
        raise KeystoneError(f"{layout.STATE}: {problem}.", fix)
    return msgspec.convert(values, State)

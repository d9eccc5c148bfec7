"""Writing `state.json`."""

import os
from collections.abc import Mapping

from keystone.errors import KeystoneError
from keystone.store import disk, layout, state_keys, telemetry
from keystone.store.layout import Root
from keystone.store.state import Values, check_depth, lookup, read_values, require_state, to_json
from keystone.text.files import MAX_FILE_BYTES


def init_state(root: Root, settings: Mapping[str, object]) -> bool:
    """Creates the state unless it exists, and applies `settings`. True if it was created."""
    fresh = with_changes(state_keys.initial_values(), settings)
    with disk.locked(root):
        disk.make_home(root, shared=True)
        with disk.writing(layout.EVENTS):
            os.makedirs(f"{root}/{layout.EVENTS}", exist_ok=True)
        if layout.has_state(root):
            _set_and_log(root, settings)
            return False
        write_values(root, fresh)
        return True


def set_by_hand(root: Root, changes: Mapping[str, object]) -> None:
    """All of `changes` or none."""
    require_state(root)
    with disk.locked(root):
        _set_and_log(root, changes)


def update_state(root: Root, changes: Mapping[str, object]) -> None:
    """For a stage, which holds the lock and logs its own decision."""
    write_values(root, with_changes(read_values(root), changes))


def with_changes(values: Values, changes: Mapping[str, object]) -> Values:
    """A copy with each dotted key set. A bad value that was there already stops nothing."""
    changed = values
    for name, value in changes.items():
        changed = _with_value(changed, name, name.split("."), value)
    touched = {name.partition(".")[0] for name in changes}
    for name, problem in state_keys.problems(changed).items():
        if name.partition(".")[0] in touched:
            raise KeystoneError(f"{problem}.", "Give a value that the key allows.")
    try:
        check_depth(changed)
    except ValueError as error:
        raise KeystoneError(f"The state would be {error}.", "Use a flatter value.") from error
    return changed


def _with_value(values: Values, name: str, parts: list[str], value: object) -> Values:
    path = [values]
    for part in parts[:-1]:
        inner = path[-1].get(part)
        if not (inner is None or isinstance(inner, dict)):
            cause = f"Cannot set {name}: {part} holds a value that is not an object."
            raise KeystoneError(cause, f"Use another key, or first set {part} to null.")
        path.append(inner or {})
    if not all(parts):
        raise KeystoneError(f"The key {name!r} has an empty part.", "Write it as `a` or `a.b`.")
    for parent, part in zip(reversed(path), reversed(parts), strict=True):
        value = values = {**parent, part: value}
    return values


def _set_and_log(root: Root, changes: Mapping[str, object]) -> None:
    before = read_values(root)
    if not changes:
        return
    after = with_changes(before, changes)
    write_values(root, after)
    moved = [key for key in state_keys.ROUTING_KEYS if lookup(before, key) != lookup(after, key)]
    if moved:
        event = {
            "skill": "state",
            "ts": telemetry.now(),
            "decision": "set-by-hand",
            "block": after.get("current_block"),
            "actor": os.environ.get("KEYSTONE_ACTOR"),
            "note": ", ".join(f"{key}={to_json(after[key])}" for key in moved),
        }
        telemetry.append(root, event)


def write_values(root: Root, values: Values) -> None:
    data = (to_json(values) + "\n").encode()
    if len(data) > MAX_FILE_BYTES:
        cause = f"{layout.STATE} would pass its limit of {MAX_FILE_BYTES >> 20} MiB."
        raise KeystoneError(cause, "Keep large values in a file, and store its path.")
    disk.replace_file(f"{root}/{layout.STATE}", data)

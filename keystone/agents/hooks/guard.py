"""Before a tool call: no direct write to Keystone's records, and no decision kept for a person."""

import os
import re

from keystone.agents.hooks.event import Event
from keystone.errors import KeystoneError, RefusedError
from keystone.store import layout

_MOST_LOOKUPS = 500  # beyond this, parsing is quicker
_CONFIG = "config.toml"
_DOCUMENTS = (".md", ".toml")  # the plan, the contract, the config and the workflow
_RECORD_FIX = (
    "Use its commands: `keystone verify` records a result, `keystone state set KEY VALUE` changes"
    " the state, and `keystone next` says what is due."
)


def objection(event: Event) -> str | None:
    try:
        folder = event.tool_folder()
        for path in event.edited_paths():
            _check_write(os.path.join(folder, os.path.expanduser(path)), event)
        command = event.shell_command()
        if _may_concern_us(command, folder):
            _check_shell(command, folder, event)
    except RefusedError as refusal:
        return f"{refusal.cause} {refusal.fix}"
    return None


def _check_write(path: str, event: Event) -> None:
    for spelling in (os.path.abspath(path), os.path.realpath(path)):
        # In any case of letters, as macOS has it.
        found = re.fullmatch(r"(.*)/\.keystone(?:/(.*))?", spelling, re.I | re.S)
        if not found or not _is_in_use(found[1]):
            continue
        root, name = found[1], (found[2] or "").lower()
        is_contract = re.fullmatch(r"plans/[^/]+\.md", name)
        if ("/" in name and not is_contract) or not name.endswith(_DOCUMENTS):
            cause = f"{spelling[len(root) + 1 :]} holds records that only Keystone writes."
            raise RefusedError(cause, _RECORD_FIX)
        if name == _CONFIG:
            _check_config(root, event)


def _is_in_use(root: str) -> bool:
    """A project that only runs gates has no state, but it has had the lock."""
    return layout.has_state(root) or os.path.exists(f"{root}/{layout.LOCK}")


def _check_config(root: str, event: Event) -> None:
    from pathlib import Path

    from keystone.model.config import CONFIG_FILE, Config
    from keystone.store.config import load_config
    from keystone.store.config_schema import parse_config
    from keystone.text.files import read_text

    before = after = Config()
    try:
        before = load_config(Path(root))
        text = read_text(f"{root}/{CONFIG_FILE}") if Path(root, CONFIG_FILE).exists() else ""
        after = parse_config(event.text_after_edit(text) or "")
    except KeystoneError:  # a damaged config may be corrected, but a sound one may not be damaged
        pass
    drops_gate = not after.agents_need_gate or "require_gate" in event.shell_command()
    if not {*before.reserved} <= {*after.reserved} or (before.agents_need_gate and drops_gate):
        cause = f"This change to {CONFIG_FILE} could undo what `[agents]` asks of you."
        raise RefusedError(cause, "Ask a person to make it.")


def _may_concern_us(command: str, folder: str) -> bool:
    """Spares most commands the shell parser, which is slow to load."""
    if not command:
        return False
    if re.search(r"(?i)keystone|(?<!\w)\.\w*[*?]", command):
        return True
    # What is left is a link into our folder, or a command that starts inside it.
    words = re.split(r"[\s;&|<>()'\"]+", command)
    folders = {"", *(words[at + 1] for at, word in enumerate(words[:-1]) if word == "cd")}
    if len(folders) * len(words) > _MOST_LOOKUPS:
        return True
    paths = (os.path.join(folder, start, word) for start in folders for word in set(words))
    present = (path for path in paths if os.path.lexists(os.path.dirname(path)))
    return any(f"/{layout.HOME}" in os.path.realpath(path) for path in present)


def _check_shell(command: str, folder: str, event: Event) -> None:
    from pathlib import Path

    from keystone.agents.hooks.shell import simple_commands
    from keystone.agents.hooks.shell_effects import keystone_call, written_paths
    from keystone.agents.reserved import require_unreserved
    from keystone.store.config import load_config

    commands = list(simple_commands(command, folder))
    for path in (path for each in commands for path in written_paths(each)):
        _check_write(path, event)
    for call in map(keystone_call, commands):
        if call and layout.has_state(call.root):
            require_unreserved(load_config(Path(call.root)), call.command)

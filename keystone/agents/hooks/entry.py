"""`keystone hook HOST EVENT`: the host's event on stdin, and our answer on stdout."""

import json
import os
import sys

from keystone.agents.hooks.event import Event
from keystone.agents.hooks.session import Session
from keystone.agents.hosts.protocol import PRE_TOOL, STAGE_VARIABLES, START, STOP, Host, Json
from keystone.agents.hosts.registry import HOSTS
from keystone.errors import EXIT_OK
from keystone.project.branches import follow_branch
from keystone.store import layout

_OTHER_NAMES = {
    "pre-edit": PRE_TOOL,
    "before-edit": PRE_TOOL,
    "beforeShellExecution": PRE_TOOL,
}


def run_hook(args: list[str]) -> int:
    """Hosts read exit 2 as "block", so no failure of ours may end in anything but 0."""
    if args[:2] == ["git", "pre-push"]:
        _pre_push()
        return EXIT_OK
    try:
        host, name = _host_and_event(args)
        if answer := _answer(host, name):
            return host.reply(answer)
    except Exception as error:
        from keystone.text.clean import one_line

        print(f"keystone hook: nothing was checked: {one_line(str(error), 400)}", file=sys.stderr)
    return EXIT_OK


def _pre_push() -> None:
    from pathlib import Path

    from keystone.agents.git_hook import pre_push

    pre_push(Path(layout.find_root()), os.fsdecode(sys.stdin.buffer.read()))


def _answer(host: Host, name: str) -> Json | None:
    if sys.stdin.isatty():
        raise ValueError("a hook reads its host's JSON event from stdin")
    event = Event(sys.stdin.buffer.read())
    if name == PRE_TOOL:
        return _pre_tool(host, event)
    if event.aborted or any(map(os.environ.get, STAGE_VARIABLES)):  # `run` briefs and verifies
        return None
    answer = _start if name == START else _stop
    return next(filter(None, (answer(host, event, root) for root in event.roots())), None)


def _host_and_event(args: list[str]) -> tuple[Host, str]:
    names = {START: START, STOP: STOP, PRE_TOOL: PRE_TOOL, **_OTHER_NAMES}
    names |= {own: ours for host in HOSTS.values() for ours, own in host.event_names().items()}
    events = {_letters(name): event for name, event in names.items()}
    host, event = (_letters(word) for word in (*args, "", "")[:2])
    if host not in HOSTS or event not in events:
        raise ValueError(f"use `keystone hook {'|'.join(HOSTS)} {START}|{STOP}|{PRE_TOOL}`")
    return HOSTS[host], events[event]


def _letters(word: str) -> str:
    return "".join(filter(str.isalnum, word.lower()))


def _pre_tool(host: Host, event: Event) -> Json | None:
    from keystone.agents.hooks.guard import objection
    from keystone.agents.hooks.tool_calls import note_tool_call

    if reason := objection(event):
        return host.deny(f"Keystone: {reason}")
    if event.roots():
        note_tool_call(Session(host.name, event.session), event)
    return None


def _start(host: Host, event: Event, root: str) -> Json | None:
    from keystone.agents.hooks.start import on_start

    return on_start(host, event, root)


def _stop(host: Host, event: Event, root: str) -> Json | None:
    clean, notes = Session(host.name, event.session).since_clean(root)
    # Where its start was not seen, it may have done any of an open block's work.
    if event.is_waiting() or not (notes if clean else _has_open_block(root)):
        return None
    from keystone.agents.hooks.stop import on_stop

    return on_stop(host, event, root)


def _has_open_block(root: str) -> bool:
    """Asked of the block's record, since anyone may set the state to `done`."""
    follow_branch(root)
    try:
        with open(f"{root}/{layout.BLOCK}", "rb") as file:
            return not json.load(file)["closed"]
    except FileNotFoundError:
        return False

"""The JSON that a host gives its hook.

One reader serves all hosts, since Cursor also sends its own events to Claude Code's hooks.
"""

import json
import os
import re

from keystone.agents.hosts.protocol import Json
from keystone.agents.hosts.registry import HOSTS
from keystone.store import layout

_PATH_KEYS = ("file_path", "notebook_path", "path", "filePath", "targetFile")
_OUR_RUN = r"\bkeystone['\"]? +(verify|gate|test-first|plan +approve|stage +run)\b"
_OLD_KEYS = ("old_string", "old_str", "oldString")
_NEW_KEYS = ("new_string", "new_str", "newString")
_PATCH_HEADERS = ("*** Add File", "*** Update File", "*** Delete File", "*** Move to")


class Event:
    def __init__(self, data: bytes) -> None:
        payload = json.loads(data.decode("utf-8-sig", errors="replace"))
        if not isinstance(payload, dict):
            raise ValueError("the event is not a JSON object")
        self.session = _text(payload, "session_id", "conversation_id", "sessionId")
        self.aborted = payload.get("status") in ("aborted", "error")
        self.compacted = payload.get("source") == "compact"
        self.folders = _folders(payload)
        self.tool = _text(payload, "tool_name", "toolName")
        self.tool_input = _tool_input(payload)
        tasks = payload.get("background_tasks")
        listed = (x for x in tasks if isinstance(x, dict)) if isinstance(tasks, list) else ()
        self.tasks = [x for x in listed if x.get("status") in (None, "running", "pending")]

    def roots(self) -> list[str]:
        """The projects that the agent is working in, of those that use Keystone."""
        found = dict.fromkeys(map(layout.nearest_root, self.folders))
        named = os.environ.get(layout.ROOT_VARIABLE)
        return (
            [root for root in found if layout.has_state(root)]
            or ([os.path.realpath(named)] if named and layout.has_state(named) else [])
            or [root for root in found if is_hooked(root)]
        )

    def is_waiting(self) -> bool:
        """Whether the turn ends only to wait for work that will wake it. A server never does."""
        return any(
            task.get("type") == "subagent" or re.search(_OUR_RUN, _text(task, "command"))
            for task in self.tasks
        )

    def tool_folder(self) -> str:
        """Where the tool's relative paths start."""
        chosen = _text(self.tool_input, "workdir", "working_directory", "dir_path", "cwd")
        return os.path.join(self.folders[0], chosen)

    def shell_command(self) -> str:
        is_shell = any(self.tool in host.shell_tools for host in HOSTS.values())
        command = _text(self.tool_input, "command") if is_shell or not self.tool else ""
        return command.encode(errors="replace").decode().replace("\0", "")  # no path holds these

    def edited_paths(self) -> list[str]:
        text = _text(self.tool_input, "command", "input", "patchText")
        if any(self.tool in host.edit_tools for host in HOSTS.values()):
            path = _text(self.tool_input, *_PATH_KEYS)
            return [path] if path else _patched_paths(text)
        return _patched_paths(text) if "apply_patch <<" in self.shell_command() else []

    def text_after_edit(self, before: str) -> str | None:
        """What the edited file would hold; None for a patch, or a tool that does not say."""
        content = self.tool_input.get("content", self.tool_input.get("file_text"))
        if isinstance(content, str):
            return content
        edits = self.tool_input.get("edits")
        for edit in edits if isinstance(edits, list) else [self.tool_input]:
            old = _text(edit, *_OLD_KEYS) if isinstance(edit, dict) else ""
            if not old or old not in before:
                return None
            before = before.replace(old, _text(edit, *_NEW_KEYS))
        return before


def is_hooked(root: str) -> bool:
    """Whether the project asked for hooks. Those in a user's own settings fire everywhere."""
    if os.environ.get("CLAUDE_PLUGIN_ROOT") and os.path.exists(f"{root}/.git"):
        return True
    for host in HOSTS.values():
        if os.path.isfile(f"{root}/{host.settings}"):
            with open(f"{root}/{host.settings}", "rb") as file:
                if f" hook {host.name}".encode() in file.read():
                    return True
    return False


def _tool_input(payload: Json) -> Json:
    """`beforeShellExecution` has no such level, and Copilot may give its JSON as a string."""
    given = payload.get("tool_input", payload.get("toolArgs", payload))
    if isinstance(given, str) and given.startswith('{"'):
        given = json.loads(given)
    return given if isinstance(given, dict) else {"command": given}


def _text(values: Json, *keys: str) -> str:
    return next((text for text in map(values.get, keys) if text and isinstance(text, str)), "")


def _folders(payload: Json) -> list[str]:
    listed = payload.get("workspace_roots")
    roots = [each for each in listed if isinstance(each, str)] if isinstance(listed, list) else []
    cwd = _text(payload, "cwd")
    return [cwd] if cwd else roots or [os.getcwd()]


def _patched_paths(patch: str) -> list[str]:
    lines = (line.strip().partition(":") for line in patch.split("\n"))
    return [path.strip() for header, _, path in lines if header in _PATCH_HEADERS]

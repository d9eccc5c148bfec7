"""A host's settings with our hooks, and without them. Text of None stands for no file."""

import json
import re
from collections.abc import Iterator
from typing import Any

from keystone.agents import json_edit
from keystone.agents.hosts.protocol import Host
from keystone.agents.json_edit import JsonPath
from keystone.errors import KeystoneError

_FIX = "Make it plain JSON, with no comments or trailing commas. It was left as it is."


def has_hooks(host: Host, text: str | None) -> bool:
    if host.own_file():
        return f"keystone hook {host.name}" in (text or "")
    return any(_ours(host, text, event) for event in host.event_names())


def hook_commands(host: Host, text: str) -> dict[str, str]:
    """Our command for each event that has one, as its user may have adapted it."""
    if host.own_file():
        return {x: host.command(x) for x in host.event_names() if has_hooks(host, text)}
    paths = {event: _ours(host, text, event) for event in host.event_names()}
    return {x: _at(_parse(host, text), (*path, "command")) for x, path in paths.items() if path}


def with_hooks(host: Host, text: str | None) -> str:
    if own := host.own_file():
        if text and not has_hooks(host, text):
            raise KeystoneError(f"{host.settings} is not Keystone's file.", "Move it away.")
        return own
    text = text if text and not _is_blank(text) else "{}\n"
    for key, value in host.required_settings:
        text = _with_default(host, text, (key,), value)
    for event, name in host.event_names().items():
        if path := _ours(host, text, event):
            text = _upgraded(host, text, event, path)
        else:
            text = _with_default(host, text, ("hooks",), {})
            text = _with_default(host, text, ("hooks", name), [])
            text = json_edit.append(text, ("hooks", name), host.entry(event))
    return text


def without_hooks(host: Host, text: str | None) -> str | None:
    """What held nothing but our hooks goes with them."""
    if text is None or not has_hooks(host, text):
        return text
    if host.own_file():
        return None
    for event in host.event_names():
        while path := _ours(host, text, event):
            text = json_edit.remove(text, _widest(_parse(host, text), path))
    return None if _parse(host, text) == dict(host.required_settings) else text


def _upgraded(host: Host, text: str, event: str, path: JsonPath) -> str:
    """What an earlier release wrote, as we write it now. What its user adapted stays."""
    settings = _parse(host, text)
    if _at(settings, (*path, "command")) == host.call(event):
        text = json_edit.replace(text, (*path, "command"), host.command(event))
    entry, wanted = path[:3], host.matcher(event).get("matcher")
    is_alone = len(_at(settings, (*entry, "hooks")) or ()) < 2
    if is_alone and _at(settings, (*entry, "matcher")) in host.earlier_matchers:
        text = json_edit.replace(text, (*entry, "matcher"), wanted)
    return text


def _ours(host: Host, text: str | None, event: str) -> JsonPath | None:
    """Where our handler is, even if its user has put a path or `uv run` in front."""
    arguments = host.call(event).removeprefix("keystone")
    before, _, after = map(re.escape, host.command(event).partition(host.call(event)))
    ours = re.compile(rf"(?:{before})?[^;&|]*\bkeystone['\"]?{arguments}(?:{after})?\s*")
    path = ("hooks", host.event_names()[event])
    found = _commands(_at(_parse(host, text), path), path)
    return next((at for at, command in found if ours.fullmatch(command)), None)


def _commands(entries: object, path: JsonPath) -> Iterator[tuple[JsonPath, str]]:
    for index, entry in enumerate(entries if isinstance(entries, list) else ()):
        if isinstance(entry, dict):
            yield (*path, index), str(entry.get("command"))
            yield from _commands(entry.get("hooks"), (*path, index, "hooks"))


def _widest(settings: dict[str, Any], path: JsonPath) -> JsonPath:
    """The outermost value that is there only for the handler at `path`."""
    while len(path) > 1:
        is_group = len(path) > 2 and path[-1] == "hooks"  # its matcher means nothing alone
        if not is_group and len(_at(settings, path[:-1])) > 1:
            break
        path = path[:-1]
    return path


def _with_default(host: Host, text: str, path: tuple[str, ...], default: object) -> str:
    parent, key = _at(_parse(host, text), path[:-1]), path[-1]
    if parent.get(key) is None:
        text = json_edit.remove(text, path) if key in parent else text
        return json_edit.append(text, path[:-1], default, key)
    if isinstance(default, dict | list) and not isinstance(parent[key], type(default)):
        kind = "an object" if isinstance(default, dict) else "a list"
        cause = f"{host.settings}: `{'.'.join(path)}` is not {kind}."
        raise KeystoneError(cause, "Correct it. The file was left as it is.")
    return text


def _at(value: Any, path: JsonPath) -> Any:
    for key in path:
        is_index = isinstance(key, int)
        value = value[key] if is_index else value.get(key) if isinstance(value, dict) else None
    return value


def _is_blank(text: str) -> bool:
    return not text.lstrip("\ufeff").strip()


def _parse(host: Host, text: str | None) -> dict[str, Any]:
    if text is None or _is_blank(text):
        return {}
    try:
        settings = json.loads(text.removeprefix("\ufeff"))
    except json.JSONDecodeError as error:
        is_comment = error.doc.startswith(("//", "/*"), error.pos)
        problem = "a comment, which JSON does not allow" if is_comment else error.msg
        cause = f"{host.settings}:{error.lineno}: not valid JSON: {problem}."
        raise KeystoneError(cause, _FIX) from error
    except (ValueError, RecursionError) as error:
        raise KeystoneError(f"{host.settings} cannot be read: {error}.", _FIX) from error
    if not isinstance(settings, dict):
        raise KeystoneError(f"{host.settings} does not hold a JSON object.", _FIX)
    return settings

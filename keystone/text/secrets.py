"""Masking the values of secret-looking variables."""

import json
import os
import re
from collections.abc import Mapping

from keystone.text.patterns import regex

MASK = "***"
# A shorter value, such as `true` or `admin`, would be masked all over ordinary text.
MIN_SECRET_LENGTH = 6

_WORDS = r"SECRETS?|TOKEN|PASSWORD|PASSWD|PASSPHRASE|CREDENTIALS?|APIKEY|SSHPASS"
_SECRET_NAME = regex(rf"(?:{_WORDS}|(?:^|_)(?:KEY|PASS|PAT|AUTH|DSN)|_PWD?)(?:$|_)", re.I)
_HARMLESS_NAME = regex(r"_(?:FILE|PATH|DIR|SOCK|NAME|USER|TYPE|ENABLED)$|^GIT_CONFIG_KEY", re.I)
_URL_PASSWORD = regex(r"://[^/\s:@]*:([^/\s@]+)@")
_ASSIGNMENT = regex(r"""\b([A-Za-z_]\w*)=("[^"]*"|'[^']*'|[^\s;&|]+)""")


def secret_values(*commands: str, env: Mapping[str, str] = os.environ) -> tuple[str, ...]:
    """The secrets in `env` and in the commands' `NAME=value` words, longest first."""
    pairs = list(env.items())
    for command in commands:
        pairs += [(name, value.strip("\"'")) for name, value in _ASSIGNMENT.findall(command)]
    found: set[str] = set()
    for name, value in pairs:
        found.update(_URL_PASSWORD.findall(value))
        if _SECRET_NAME.search(name) and not _HARMLESS_NAME.search(name):
            found.update((value, *value.splitlines()))
    # A variable such as BUILD_PWD or GOOGLE_CREDENTIALS may only say where something is.
    found -= {value for value in found if os.path.isabs(value) and os.path.exists(value)}
    spellings = {spelling for value in found for spelling in _spellings(value)}
    long_enough = (value for value in spellings if len(value.strip()) >= MIN_SECRET_LENGTH)
    return tuple(sorted(long_enough, key=lambda value: (-len(value), value)))


def _spellings(value: str) -> set[str]:
    """As it is, as a message quotes it, and each of those once we have put it on one line."""
    quoted = (value, repr(value)[1:-1], json.dumps(value)[1:-1])
    return {*quoted, *(" ".join(text.split()) for text in quoted)}


def mask(text: str, secrets: tuple[str, ...]) -> str:
    for secret in secrets:
        text = text.replace(secret, MASK)
    return text


def masked(value: object, secrets: tuple[str, ...]) -> object:
    """A copy of JSON-like data with its text masked, but not its keys."""
    if not secrets:
        return value
    if isinstance(value, str):
        return mask(value, secrets)
    if isinstance(value, dict):
        return {key: masked(item, secrets) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [masked(item, secrets) for item in value]
    return value

"""What `ExUnit.start`, `ExUnit.configure` and a Mix project say about which tests run."""

import re
from collections.abc import Iterator

from keystone.ecosystems.sources.settings.options import Choice, in_command
from keystone.model.sources import Effect
from keystone.text.patterns import regex

_KEYS = {
    "exclude": Effect.LEAVES_OUT,
    "test_paths": Effect.KEEPS_ONLY,
    "test_pattern": Effect.KEEPS_ONLY,
}
_SETTING = regex(rf"\b({'|'.join(_KEYS)}|test): *(\[[^\]]*\]|[^,)\n]*)")


def in_script(source: str) -> Iterator[Choice]:
    for name, given in _SETTING.findall(re.sub(r"(?m)^\s*#.*", "", source)):
        values = re.findall(r'"([^"]+)"|(?::|\b(?=\w+:))(\w+)', given)
        for value in map("".join, values):
            if name == "test":  # an alias
                yield from in_command(value)
            else:
                yield name, value, _KEYS[name]
        if name != "test" and not values and given != "[]":
            yield name, given, Effect.UNKNOWN

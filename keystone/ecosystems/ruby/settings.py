"""What RSpec and Rake say about which tests run."""

import re
from collections.abc import Iterator

from keystone.ecosystems.sources.settings.options import Choice, in_options
from keystone.model.sources import Effect
from keystone.text.patterns import regex

_RUBY = regex(r"\b(filter_run\w*|exclude_pattern|pattern|test_files|rspec_opts)\b[ =(]+(.*)")
_QUOTED = regex(r"""["']([^"']+)["']""")


def in_ruby(source: str) -> Iterator[Choice]:
    for name, rest in _RUBY.findall(re.sub(r"(?m)^\s*#.*", "", source)):
        if name == "rspec_opts":
            yield from in_options(" ".join(_QUOTED.findall(rest)))
        elif "focus" not in rest:
            effect = Effect.LEAVES_OUT if "exclud" in name else Effect.KEEPS_ONLY
            wanted, _, unwanted = rest.partition("exclude")
            values = _QUOTED.findall(wanted) or re.findall(r"\w+", wanted)[:1]
            yield from ((name, value, effect) for value in values)
            yield from (("exclude", x, Effect.LEAVES_OUT) for x in _QUOTED.findall(unwanted))

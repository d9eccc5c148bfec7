"""Regular expressions that cost nothing until they are used.

A command loads hundreds and uses a few dozen. Compiling them all would slow its start.
"""

from __future__ import annotations

import re

TYPE_CHECKING = False  # `state` and the hooks start without `typing`
if TYPE_CHECKING:
    from typing import Any, AnyStr


class _Uncompiled:
    def __init__(self, pattern: str | bytes, flags: int) -> None:
        self.pattern, self._flags = pattern, flags

    def __getattr__(self, name: str) -> Any:
        value = getattr(re.compile(self.pattern, self._flags), name)
        setattr(self, name, value)  # so that the next use goes straight to it
        return value


def regex(pattern: AnyStr, flags: int = 0) -> re.Pattern[AnyStr]:
    """As `re.compile`, for a constant. Call its methods: `re.sub(constant, ...)` refuses it."""
    return _Uncompiled(pattern, flags)  # type: ignore[return-value]

"""`TestMain`, which decides whether a package's tests run at all."""

import re
from collections.abc import Iterator

from keystone.ecosystems.sources.protocol import digest
from keystone.ecosystems.sources.settings.options import Choice
from keystone.model.sources import Effect


def in_test_main(source: str) -> Iterator[Choice]:
    for body in re.findall(r"(?ms)^func TestMain\(.*?(?:^\}|\}\n\n|\Z)", source):
        yield "func TestMain", f"({digest(''.join(body.split()))})", Effect.UNKNOWN

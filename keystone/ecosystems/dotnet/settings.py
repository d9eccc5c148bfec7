"""What solutions, projects and run settings say about which tests run."""

import re
from collections.abc import Iterator

from keystone.ecosystems.sources.settings.options import Choice
from keystone.model.sources import Effect


def in_project(source: str) -> Iterator[Choice]:
    source = re.sub(r"(?s)<!--.*?-->", "", source)
    for path in re.findall(r'<Compile\s+Remove="([^"]+)"', source):
        yield "Compile Remove", path, Effect.LEAVES_OUT
    for name, value in re.findall(r"<(\w*TestCaseFilter|IsTestProject)>([^<]+)", source):
        if value.strip().lower() != "true":
            yield name, value.strip(), Effect.UNKNOWN
    for name in re.findall(r'([\w.-]*Test[\w.-]*)\.csproj"', source):
        yield "project", name, Effect.DECLARES

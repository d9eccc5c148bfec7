"""What PHPUnit's settings and Composer's test script say about which tests run."""

import json
from collections.abc import Iterator

from defusedxml import ElementTree

from keystone.ecosystems.php.scripts import scripts_of
from keystone.ecosystems.sources.settings.options import Choice, in_command
from keystone.model.sources import Effect

_PLACES = {
    ".//testsuite/directory": ("path", Effect.KEEPS_ONLY),
    ".//testsuite/file": ("path", Effect.KEEPS_ONLY),
    ".//testsuite/exclude": ("exclude", Effect.LEAVES_OUT),
    "groups/include/group": ("include", Effect.KEEPS_ONLY),
    "groups/exclude/group": ("exclude", Effect.LEAVES_OUT),
}


def in_xml(source: str) -> Iterator[Choice]:
    try:
        settings = ElementTree.fromstring(source)
    except ElementTree.ParseError:
        return
    if suite := settings.get("defaultTestSuite"):
        yield "defaultTestSuite", suite, Effect.UNKNOWN
    for place, (name, effect) in _PLACES.items():
        for element in settings.iterfind(place):
            yield name, (element.text or "").strip().removeprefix("./"), effect
            if (suffix := element.get("suffix", "Test.php")) != "Test.php":
                yield "suffix", suffix, Effect.UNKNOWN


def in_composer(source: str) -> Iterator[Choice]:
    for name, lines in scripts_of(json.loads(source)).items():
        if name in ("test", "tests", "phpunit", "test:unit"):
            yield from in_command("\n".join(lines))

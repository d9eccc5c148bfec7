"""XML from test tools, read safely and a piece at a time."""

from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import iterparse

from keystone.ecosystems.running.formats.files import BadReportError

MAX_DEPTH = 200


def elements(path: Path) -> Iterator[tuple[Element, list[Element]]]:
    """Each element as it closes, with those around it, outermost first. Tags lose namespaces."""
    around: list[Element] = []
    try:
        with path.open("rb") as file:
            for event, element in iterparse(file, events=("start", "end")):
                if event == "end":
                    yield around.pop(), around
                elif len(around) < MAX_DEPTH:
                    element.tag = element.tag.rpartition("}")[2]
                    around.append(element)
                else:
                    raise BadReportError(f"nests deeper than the limit of {MAX_DEPTH}")
    except DefusedXmlException as error:
        raise BadReportError("declares XML entities, which are refused") from error
    except (ParseError, LookupError, ValueError) as error:  # the last two are bad encodings
        raise BadReportError(f"is cut short or is not XML: {error}") from error

"""JaCoCo's XML report, which names sources by package and not by path."""

from pathlib import Path

from keystone.ecosystems.running.formats.fields import number
from keystone.ecosystems.running.formats.hits import Hits
from keystone.ecosystems.running.formats.sources import Sources
from keystone.ecosystems.running.formats.xml import elements


def read_jacoco(path: Path, sources: Sources, hits: Hits) -> None:
    for element, around in elements(path):
        if element.tag == "sourcefile" and around:
            tail = f"{around[-1].get('name', '')}/{element.get('name', '')}".lstrip("/")
            file = sources.ending_in(tail, near=path.parent)
            for line in element.iterfind("line"):
                hits.add(file, int(number(line.get("nr"))), number(line.get("ci")) > 0)
        if element.tag in ("sourcefile", "class"):
            element.clear()

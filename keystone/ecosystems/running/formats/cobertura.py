"""Cobertura XML, as coverage.py, gcovr, coverlet and others write it."""

from pathlib import Path

from keystone.ecosystems.running.formats.fields import number
from keystone.ecosystems.running.formats.hits import Hits
from keystone.ecosystems.running.formats.sources import Sources
from keystone.ecosystems.running.formats.xml import elements


def read_cobertura(path: Path, sources: Sources, hits: Hits) -> None:
    bases: list[Path] = []
    for element, _ in elements(path):
        if element.tag == "source":
            # A relative one starts where the tool ran, which is mostly above its report.
            source = (element.text or "").strip()
            bases += dict.fromkeys(folder / source for folder in (*path.parents, sources.folder))
        elif element.tag == "class":
            file = sources.find(element.get("filename", ""), bases)
            for line in element.iterfind("lines/line"):
                hits.add(file, int(number(line.get("number"))), number(line.get("hits")) > 0)
            element.clear()

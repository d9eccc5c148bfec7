"""Which documents a folder has, with the files that they import."""

import os
import re
from pathlib import Path

from msgspec import Struct

from keystone.ecosystems.commands.folder import Folder
from keystone.text.files import read_text
from keystone.text.patterns import regex

MAX_IMPORT_DEPTH = 5
MAX_FILES = 50

_INSTRUCTIONS = (
    (".", "agents.md"),
    (".", "claude.md"),
    (".claude", "claude.md"),
    (".", "gemini.md"),
    (".github", "copilot-instructions.md"),
)
_READMES = ("readme.md", "readme.markdown", "readme")
_CODE = regex(r"^ *(```|~~~).*?(?:^ *\1|\Z)|`[^`\n]*`", re.M | re.S)
_IMPORT = regex(r"(?<![\w@/])@([\w./-]{1,200}\.(?:mdc?|markdown|txt))\b", re.I)


class Document(Struct, frozen=True):
    shown: str
    text: str


def instruction_files(folder: Folder) -> list[Document]:
    """Each file once, however many links and imports lead to it."""
    root = folder.root.resolve()
    named = (_named(folder.path / place, name) for place, name in _INSTRUCTIONS)
    queue = [(path, 0) for path in named if path]
    documents: dict[Path, Document] = {}
    for path, depth in queue:
        real = path.resolve()
        if real in documents or len(documents) == MAX_FILES:
            continue
        shown = (
            os.path.relpath(real, root) if real.is_relative_to(root) else folder.shown(str(path))
        )
        documents[real] = Document(shown, read_text(path, shown))
        for name in _imports(documents[real].text) if depth < MAX_IMPORT_DEPTH else ():
            bases = (real.parent, folder.path)
            imported = next((base / name for base in bases if os.path.isfile(base / name)), None)
            if imported and imported.resolve().is_relative_to(root):
                queue.append((imported, depth + 1))
    return list(documents.values())


def readme(folder: Folder) -> list[Document]:
    """A README in an old encoding is no reason to stop, so it is read leniently."""
    paths = [path for name in (*_READMES, "contributing.md") if (path := _named(folder.path, name))]
    return [Document(folder.shown(path.name), folder.text(path.name)) for path in paths]


def _imports(text: str) -> list[str]:
    """The README keeps its own, lower rank even when it is imported."""
    names = dict.fromkeys(_IMPORT.findall(_CODE.sub("", text)))
    return [name for name in names if os.path.basename(name).lower() not in _READMES]


def _named(place: Path, name: str) -> Path | None:
    """The file of that name in any letter case."""
    try:
        entries = sorted(entry for entry in os.listdir(place) if entry.lower() == name)
    except OSError:
        return None
    return next((place / entry for entry in entries if os.path.isfile(place / entry)), None)

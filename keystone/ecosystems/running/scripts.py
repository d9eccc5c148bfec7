"""The text behind a command: the package scripts, Makefiles and other files that it leads to."""

import os
from pathlib import Path

from keystone.ecosystems.registry import ECOSYSTEMS
from keystone.ecosystems.running.protocol import Launch
from keystone.errors import KeystoneError
from keystone.text.files import read_text
from keystone.text.patterns import regex

MAX_FILES = 20

_MANIFESTS = {
    "make": ("GNUmakefile", "Makefile", "makefile"),
    "just": ("justfile", "Justfile"),
    "task": ("Taskfile.yml",),
    **{
        name: (file,)
        for x in ECOSYSTEMS
        for file, by in x.commands.scripts.items()
        for name in by.split()
    },
}
_WORD = regex(r"[\w./+-]+")


def script_text(launch: Launch) -> str:
    """The command, then each file that it or another of these files names."""
    texts = [launch.command]
    seen: set[Path] = set()
    for text in texts:  # which grows as files are found
        for word in dict.fromkeys(_WORD.findall(text)):
            for path in (launch.folder / name for name in _MANIFESTS.get(word, (word,))):
                if len(seen) < MAX_FILES and path not in seen and os.path.isfile(path):
                    seen.add(path)
                    texts.append(_text_of(path))
    return "\n".join(texts)


def _text_of(path: Path) -> str:
    try:
        return read_text(path)
    except KeystoneError:  # a compiled program, say
        return ""

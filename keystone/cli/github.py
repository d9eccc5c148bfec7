"""The step summary and the annotations of GitHub Actions. Elsewhere, nothing here does anything.

Every verify and gate imports this module, so the renderers are imported only when needed.
"""

from __future__ import annotations

import os
import re
import sys
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from keystone.store.layout import find_root
from keystone.text.clean import one_line
from keystone.text.patterns import regex
from keystone.text.secrets import mask, secret_values
from keystone.vcs.git import top_level

if TYPE_CHECKING:
    from keystone.model.receipt import Receipt
    from keystone.reports.annotations import Annotation

MOST_ANNOTATIONS = 10  # of each level: GitHub drops a step's later ones
MOST_SUMMARY_BYTES = 1024 * 1024  # GitHub shows nothing of a longer step summary
_CUT = b"\n\n... The rest did not fit in a step summary.\n"

# The runner obeys `::name::` at the start of a line, and the older `##[name]` anywhere in one.
_COMMAND_START = regex(r"^\s*:(?=:)|##(?=\[)", re.MULTILINE)


def in_actions() -> bool:
    return os.environ.get("GITHUB_ACTIONS") == "true"


def publish_receipt(receipt: Receipt, root: Path) -> None:
    if in_actions():
        from keystone.reports.annotations import receipt_annotations
        from keystone.reports.pull_request import pull_request_markdown

        publish(pull_request_markdown(receipt), receipt_annotations(receipt), root)


def publish(
    summary_markdown: str, annotations: Iterable[Annotation], root: Path | None = None
) -> None:
    """`root` is what the annotations' files are relative to; by default, the project around us."""
    if not in_actions():
        return
    from keystone.reports.annotations import workflow_command

    secrets = secret_values()
    root = root or Path(find_root())
    seen: Counter[str] = Counter()
    sys.stdout.flush()
    for annotation in annotations:
        seen[annotation.level] += 1
        if seen[annotation.level] <= MOST_ANNOTATIONS:
            title, message = (mask(t, secrets) for t in (annotation.title, annotation.message))
            file = _from_repository(annotation.file, root)
            shown = replace(annotation, title=title, message=message, file=file)
            # The runner reads both streams, and stdout may be reserved for JSON.
            print(workflow_command(shown), file=sys.stderr)
    _append_summary(mask(summary_markdown, secrets))


def inert_text(text: str) -> str:
    """Text for the job's log, in which a test's name cannot act as a workflow command."""
    return _COMMAND_START.sub(r"\g<0> ", text) if in_actions() else text


def inert_json(text: str) -> str:
    """Likewise for JSON, whose value stays the same."""
    return text.replace("##[", "##\\u005b") if in_actions() else text


def inert_markup(text: str) -> str:
    """Likewise for HTML and XML, which read the same."""
    if not in_actions():
        return text
    return _COMMAND_START.sub(lambda found: f"{found[0][:-1]}&#{ord(found[0][-1])};", text)


def _from_repository(file: str | None, root: Path) -> str | None:
    """GitHub looks for the file from the top of the repository, which may be above the project."""
    if file is None:
        return None
    top = top_level(root) or Path(os.environ.get("GITHUB_WORKSPACE") or root).resolve()
    path = Path(os.path.normpath(root / file))
    return str(path.relative_to(top)) if path.is_relative_to(top) else None


def _append_summary(markdown: str) -> None:
    path = os.environ.get("GITHUB_STEP_SUMMARY")
    if not path:
        return
    try:
        with open(path, "ab") as file:
            data = (markdown.rstrip("\n") + "\n\n").encode(errors="replace")
            room = MOST_SUMMARY_BYTES - file.tell()
            if len(data) <= room:
                file.write(data)
            elif len(_CUT) <= room:
                file.write(data[: room - len(_CUT)].rpartition(b"\n")[0] + _CUT)
    except OSError as error:
        # The verdict is the exit code, and stands without its summary.
        warning = f"warning: cannot write the step summary {path}: {error.strerror}."
        print(one_line(warning, 500), file=sys.stderr)

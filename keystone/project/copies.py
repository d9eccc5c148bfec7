"""A scratch copy in which the project's tests can run, and load the copy's code."""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from keystone.model.commands import Suite
from keystone.project.isolation import import_folders, isolate
from keystone.project.scratch import Overlay, scratch_copy
from keystone.vcs.files import project_files
from keystone.vcs.git import top_level


@dataclass(frozen=True)
class Copy:
    root: Path  # the project's root in the copy
    env: Mapping[str, str]  # to add to each command's own


@contextmanager
def runnable_copy(root: Path, suites: Iterable[Suite], overlay: Overlay) -> Iterator[Copy]:
    """The whole repository around `root`. A path in `overlay` may begin with `../`."""
    top = top_level(root) or root
    inside = root.relative_to(top)
    changes = {os.path.normpath(inside / path): new for path, new in overlay.items()}
    imports = [path for suite in suites for path in import_folders(top, root, root / suite.folder)]
    with scratch_copy(top, project_files(top), changes) as copy:
        isolate(top, copy)
        first = [str(copy / folder) for folder in imports]
        path = os.pathsep.join(filter(None, (*first, os.environ.get("PYTHONPATH"))))
        yield Copy(copy / inside, {"PYTHONPATH": path} if path else {})

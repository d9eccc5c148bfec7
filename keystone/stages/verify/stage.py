"""A verify from start to end."""

import time

from msgspec.structs import replace

from keystone.model.outcomes import Verification
from keystone.model.receipt import Receipt
from keystone.model.verdict import Code
from keystone.project.executor import Progress
from keystone.project.project import Project
from keystone.stages.verify.inputs import gather
from keystone.stages.verify.judge import blocked, judge
from keystone.stages.verify.preconditions import obstacles
from keystone.stages.verify.record import record_verdict
from keystone.stages.verify.request import Request
from keystone.stages.verify.run import run

_NOT_YET = (Code.NOT_IMPLEMENTED, Code.NO_CONTRACT)


def verify(project: Project, request: Request, progress: Progress | None = None) -> Verification:
    started = time.monotonic()
    inputs = gather(project, request)
    in_the_way = list(obstacles(inputs))
    results = None if in_the_way else run(inputs, progress)
    receipt = judge(inputs, results) if results else blocked(inputs, in_the_way)
    receipt = replace(receipt, duration=round(time.monotonic() - started, 3))
    return record_verdict(inputs, results, receipt)


def preview(project: Project, progress: Progress | None = None) -> Receipt:
    """What a verify would find, at any stage. No verdict is recorded, so it unlocks nothing."""
    inputs = gather(project, Request(coverage=False))
    in_the_way = [each for each in obstacles(inputs) if each.code not in _NOT_YET]
    return blocked(inputs, in_the_way) if in_the_way else judge(inputs, run(inputs, progress))

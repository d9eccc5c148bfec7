"""`keystone verify`, without typer: agents run the plain forms often."""

from pathlib import Path

from keystone.cli.github import publish_receipt
from keystone.cli.output import live_progress, show
from keystone.errors import EXIT_BLOCKED, EXIT_FAIL_BUG, EXIT_FAIL_SPEC, EXIT_OK
from keystone.evidence.score import evaluator_output
from keystone.model.verdict import Result
from keystone.project.project import open_project
from keystone.reports.verify_json import verification_document
from keystone.reports.verify_text import verification_text
from keystone.stages.verify.request import Request
from keystone.stages.verify.stage import verify
from keystone.system.signals import unwind_on_stop

EXIT_CODES = {
    Result.PASS: EXIT_OK,
    Result.FAIL_BUG: EXIT_FAIL_BUG,
    Result.FAIL_SPEC: EXIT_FAIL_SPEC,
    Result.BLOCKED: EXIT_BLOCKED,
}


def run_verify(
    root: Path | None,
    request: Request,
    *,
    as_json: bool,
    use_state: bool = True,
    evaluator: bool = False,
) -> int:
    unwind_on_stop()
    project = open_project(root, use_state=use_state)
    with live_progress() as progress:
        done = verify(project, request, progress)
    if evaluator:
        print(evaluator_output(done.receipt))
    else:
        show(verification_text(done), verification_document(done), as_json=as_json)
    publish_receipt(done.receipt, project.root)
    return EXIT_CODES[done.receipt.result]

"""An unattended run as terminal text and as JSON."""

from msgspec.structs import asdict

from keystone.model.loop import Row, Run, Stop
from keystone.model.receipt import Receipt
from keystone.reports.phrases import reason_line, tally
from keystone.text.clean import counted, listed, one_line


def verdict_line(receipt: Receipt) -> str:
    reasons = [one_line(reason_line(reason), 250) for reason in receipt.reasons]
    return listed(reasons) if reasons else tally(receipt.counts)


def row_text(row: Row) -> str:
    metric = "" if row.metric is None else f"{row.metric:g}"
    line = f"{row.iteration:>3}  {row.stage:<10}  {row.status:<9}  {metric:>7}  {row.description}"
    return f"{line}\n     kept as {row.ref}" if row.ref else line


def ending_text(run: Run, results: str) -> str:
    ending = run.ending
    assert ending
    origin = f", from {run.origin}" if run.origin else ""
    resume = "" if ending.result is Stop.PASS else " Then run `keystone run --resume`."
    lines = [
        f"{ending.result.upper()}: {one_line(ending.detail, 600)}",
        f"branch: {run.branch}{origin}, after {counted(run.steps, 'step')}",
        f"results: {results}",
        *([f"next: {one_line(ending.fix + resume, 600)}"] if ending.fix or resume else []),
    ]
    return "\n".join(lines)


def run_document(run: Run, results: str) -> dict[str, object]:
    assert run.ending
    return {
        **asdict(run.ending),
        "run": run.id,
        "branch": run.branch,
        "commit": run.head,
        "score": run.standing and run.standing.score,
        "steps": run.steps,
        "undone": [row.ref for row in run.rows if row.ref],
        "results": results,
    }

"""`keystone verify`."""

from typing import Annotated

import typer

from keystone.cli.options import (
    Base,
    By,
    Json,
    PlanFile,
    Root,
    Section,
    Strength,
    TestCommand,
    plan_name,
)
from keystone.cli.verifying import run_verify
from keystone.errors import UsageError
from keystone.stages.verify.request import Request


def command(
    plan: PlanFile = None,
    section: Section = None,
    spec: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="An approved spec, whose conformance report counts."),
    ] = None,
    base: Base = None,
    test_command: TestCommand = None,
    evidence: Annotated[
        list[str] | None,
        typer.Option(metavar="ID=TEXT", help="What you saw, for a (manual) or (minor) criterion."),
    ] = None,
    no_coverage: Annotated[bool, typer.Option("--no-coverage", help="Don't measure it.")] = False,
    full: Annotated[bool, typer.Option("--full", help="Run all five gates too.")] = False,
    prove: Annotated[
        bool, typer.Option("--prove", help="Check that the evidence fails without the change.")
    ] = False,
    strength: Strength = False,
    report: Annotated[
        str | None, typer.Option(metavar="FILE", help="Also write the Markdown report here.")
    ] = None,
    no_state: Annotated[
        bool, typer.Option("--no-state", help="Ignore the workflow, and record nothing.")
    ] = False,
    evaluator: Annotated[
        bool, typer.Option("--evaluator", help='Print only `{"pass": bool, "score": N}`.')
    ] = False,
    by: By = None,
    root: Root = None,
    as_json: Json = False,
) -> None:
    """Run the tests once, and map each done criterion to evidence.

    Exits 0 for pass, 10 for fail_bug, 11 for fail_spec and 12 for blocked.
    """
    request = Request(
        plan=plan_name(plan, section),
        spec=spec,
        base=base,
        test_command=test_command,
        evidence=dict(map(_statement, evidence or ())),
        coverage=not no_coverage,
        full=full,
        prove=prove,
        strength=strength,
        report=report,
        by=by,
    )
    raise typer.Exit(
        run_verify(root, request, as_json=as_json, use_state=not no_state, evaluator=evaluator)
    )


def _statement(word: str) -> tuple[str, str]:
    name, _, text = word.partition("=")
    if not (name.strip() and text.strip()):
        raise UsageError(
            f"--evidence {word!r} is not ID=TEXT.", 'Write `--evidence "C3=what you saw"`.'
        )
    return name.strip(), text

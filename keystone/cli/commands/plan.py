"""`keystone plan`."""

from typing import Annotated

import typer

from keystone.cli.options import By, Json, PlanFile, Root, Section, TestCommand, plan_name
from keystone.cli.output import live_progress, show
from keystone.cli.steps import brief_unless_subcommand, show_step
from keystone.errors import EXIT_BLOCKED, UsageError
from keystone.model.plans import Link, LinkKind
from keystone.model.workflow import Builtin
from keystone.project.project import open_project
from keystone.reports.phrases import reason_line
from keystone.reports.plan_text import gaps_text, plan_document, plan_text
from keystone.reports.verify_json import reason_document
from keystone.stages import documents, plan
from keystone.stages.approve import Approval, approve
from keystone.store.changed_tests import changed_tests

BehaviourChanged = Annotated[
    bool,
    typer.Option(
        "--behaviour-changed", help="Every test that the last run named as behaviour_changed."
    ),
]

command = typer.Typer()


@command.callback(invoke_without_command=True)
def brief(context: typer.Context, root: Root = None, as_json: Json = False) -> None:
    """Write, link and approve the plan. Alone, print the stage's brief."""
    brief_unless_subcommand(context.invoked_subcommand, root, Builtin.PLAN, as_json)


@command.command()
def new(
    title: Annotated[
        str,
        typer.Argument(metavar="[NAME]", help="`bulk-discount` writes plans/bulk-discount.md."),
    ] = "",
    file: Annotated[str | None, typer.Option(metavar="PATH", help="Where to write it.")] = None,
    root: Root = None,
    as_json: Json = False,
) -> None:
    """Write a plan to fill in."""
    project = open_project(root)
    path = plan.write_template(project, title, file)
    naming = "" if project.state or path == "plan.md" else f" --plan {path}"
    text = f"wrote {path}\nnext: fill in its criteria, then `keystone plan approve{naming}`"
    show(text, {"path": path}, as_json=as_json)


@command.command("show")
def show_plan(
    file: Annotated[
        str | None,
        typer.Argument(metavar="[FILE]", help="Else the project's plan. FILE#ID picks a task."),
    ] = None,
    section: Section = None,
    root: Root = None,
    as_json: Json = False,
) -> None:
    """List the criteria that Keystone reads from a plan. Exits 12 if there are none."""
    project = open_project(root)
    agreement = documents.shown_agreement(project, plan_name(file, section))
    found, criteria = agreement.plan, (*agreement.criteria, *agreement.later)
    document = plan_document(found, criteria)
    if found and criteria:
        show(plan_text(found, criteria), document, as_json=as_json)
        return
    lack = documents.lack_of_plan(project.root, found, naming="keystone plan show FILE")
    text = f"{reason_line(lack)}\nfix: {lack.fix}"
    show(text, document | reason_document(lack), as_json=as_json)
    raise typer.Exit(EXIT_BLOCKED)


@command.command()
def link(
    criterion: Annotated[
        str | None,
        typer.Argument(metavar="[ID]", help="A criterion's id. For many: ID=TEST ID=TEST ..."),
    ] = None,
    tests: Annotated[
        list[str] | None,
        typer.Argument(metavar="[TEST]...", help="A test's name, or `FILE::NAME`."),
    ] = None,
    run: Annotated[
        str | None, typer.Option(metavar="COMMAND", help="Link a command that must exit 0.")
    ] = None,
    changed: BehaviourChanged = False,
    file: PlanFile = None,
    section: Section = None,
    root: Root = None,
    as_json: Json = False,
) -> None:
    """Link a criterion to tests. Alone, list those that lack evidence, with likely tests."""
    words = [criterion, *(tests or ())] if criterion else []
    links = _links(words, run, changed)
    project, file = open_project(root), plan_name(file, section)
    if changed:
        links += [(words[0], Link(LinkKind.TEST, test)) for test in changed_tests(project.root)]
    if links:
        notes = plan.link(project, file, links)
        show("\n".join(notes), {"notes": notes}, as_json=as_json)
    else:
        gaps = plan.gaps(project, file)
        show(gaps_text(gaps), {"unlinked": gaps}, as_json=as_json)


def _links(words: list[str], run: str | None, changed: bool) -> list[tuple[str, Link]]:
    """From `ID TEST...` or `ID=TEST...`. A test's name may hold `=`, and an id never does."""
    has_flag = run is not None or changed
    if words and "=" in words[0]:
        if has_flag or not all("=" in word for word in words):
            fix = "Run `keystone plan link C1=TEST C2=TEST`, or name one id first."
            raise UsageError("After one ID=TEST, only more of those may follow.", fix)
        pairs = (word.split("=", 1) for word in words)
        return [(name, Link(LinkKind.TEST, test)) for name, test in pairs]
    if bool(words) != (has_flag or len(words) > 1):
        fix = "Run `keystone plan link ID TEST`, or `keystone plan link` for suggestions."
        raise UsageError("A link needs a criterion, and a test or `--run`.", fix)
    links = [Link(LinkKind.TEST, test) for test in words[1:]]
    links += [Link(LinkKind.RUN, run)] if run is not None else []
    return [(words[0], each) for each in links]


@command.command("approve")
def approve_plan(
    file: PlanFile = None,
    section: Section = None,
    exception: Annotated[
        str | None,
        typer.Option(
            "--controlled-exception", metavar="REASON", help="Go without test-first, and say why."
        ),
    ] = None,
    new_block: Annotated[
        bool, typer.Option("--new-block", help="Abandon the open block instead of amending it.")
    ] = False,
    test_command: TestCommand = None,
    by: By = None,
    root: Root = None,
    as_json: Json = False,
) -> None:
    """Seal the criteria and the test command, and record the baseline."""
    asked = Approval(plan_name(file, section), exception, new_block, test_command, by)
    with live_progress() as progress:
        step = approve(open_project(root), asked, progress)
    show_step(step, as_json)


@command.command()
def waive(
    reason: Annotated[str, typer.Option(metavar="TEXT", help="Why; reviewers will read it.")],
    tests: Annotated[
        list[str] | None,
        typer.Argument(metavar="[TEST]...", help="A test's name as `verify` shows it, or a file."),
    ] = None,
    changed: BehaviourChanged = False,
    by: By = None,
    root: Root = None,
    as_json: Json = False,
) -> None:
    """Accept that a test was lost or changed, or that it failed before the work began."""
    if not (tests or changed):
        fix = "Run `keystone plan waive TEST --reason TEXT`."
        raise UsageError("A waiver needs a test, or `--behaviour-changed`.", fix)
    project = open_project(root)
    names = [*(tests or ()), *(changed_tests(project.root) if changed else ())]
    notes = plan.waive(project, names, reason, by)
    show("\n".join(notes), {"notes": notes}, as_json=as_json)

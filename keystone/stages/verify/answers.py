"""What a verify asked and what it was told, which the next verify of the block is held to."""

from collections.abc import Iterator, Sequence

from keystone.evidence.criteria import judge_linked
from keystone.evidence.open_failures import Answers
from keystone.evidence.runs import judge_run
from keystone.evidence.verdict import decide
from keystone.model.verdict import Code, Reason, Result
from keystone.stages.verify.inputs import Inputs
from keystone.stages.verify.run import Results
from keystone.text.clean import one_line
from keystone.text.secrets import mask

_OF_A_COMPARISON = (Code.TEST_LOST, Code.TEST_CHANGED, Code.BEHAVIOUR_CHANGED)


def answers(inputs: Inputs, results: Results, reasons: Sequence[Reason]) -> Answers:
    """`reasons` are those of the whole verify."""
    checks = {
        mask(name, results.secrets): _first_failure(own, results.secrets)
        for name, own in _checks(inputs, results, reasons)
    }
    return Answers(results.report.tests, results.criteria, checks, results.linker)


def _checks(
    inputs: Inputs, results: Results, reasons: Sequence[Reason]
) -> Iterator[tuple[str, Sequence[Reason]]]:
    """The options and commands that a later verify may leave out, each with its own reasons."""
    weak = [each for each in reasons if each.code is Code.WEAK_EVIDENCE]
    if inputs.request.prove:
        yield "--prove", weak
    if results.strength:
        yield "--strength", weak
    # A seal holds the rest by itself.
    told = () if inputs.block.seal else reasons
    if inputs.base:
        yield f"--base {inputs.request.base}", [x for x in told if x.code in _OF_A_COMPARISON]
    for command, process in results.commands.items():
        yield command, [each for each in judge_linked(process) if each in told]
    for run in results.report.runs:
        # Named tests are followed one by one, and a flag with no failure in the code is a slip.
        is_about_code = run.counts.failed or any(error.file for error in run.errors)
        counts = is_about_code or not inputs.request.test_command
        own = (each for each in judge_run(run) if counts and not each.subjects)
        yield run.process.command, [each for each in own if each in told]


def _first_failure(reasons: Sequence[Reason], secrets: tuple[str, ...]) -> str:
    failures = (each for each in reasons if decide([each]) is not Result.BLOCKED)
    return next((one_line(mask(each.detail, secrets), 120) for each in failures), "")

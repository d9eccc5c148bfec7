"""Today's plan, commands, tests and spec against what they were agreed to be."""

from collections.abc import Iterator, Sequence

from keystone.ecosystems.sources.read import source_text
from keystone.errors import KeystoneError
from keystone.evidence import agreement as rules
from keystone.evidence.conformance import assess, cited_paths
from keystone.evidence.linking import Linker
from keystone.gates.base_commands import command_findings
from keystone.gates.baseline import baseline_at, compare_tests
from keystone.model.baseline import Comparison
from keystone.model.conformance import Conformance
from keystone.model.plans import Contract
from keystone.model.results import SuiteRun
from keystone.model.verdict import Code, Finding, Reason
from keystone.plans.conformance import read_conformance
from keystone.stages.seal import sealed_commands
from keystone.stages.verify.case import Case
from keystone.text.files import read_bytes


def moved_agreement(case: Case, linker: Linker) -> list[Reason]:
    """The second row of the verdict table."""
    reasons = rules.inconsistencies(case.agreement)
    if seal := case.block.seal:
        changes = rules.differences(seal.criteria, case.agreement, linker.is_renamed)
        reasons += rules.plan_changed(changes)
        reasons += rules.command_changes(seal.commands, sealed_commands(case.suites))
    elif rules.has_moved_on(case.block, case.agreement):
        detail = "the block was closed on other criteria, and its links prove nothing about these"
        fix = "Start the next block with `keystone plan approve`."
        reasons.append(Reason(Code.PLAN_CHANGED, detail, fix))
    return reasons


def test_comparisons(case: Case, runs: Sequence[SuiteRun]) -> Iterator[Comparison]:
    """With the seal's baseline and with `--base`, by the same rule."""
    root, seal = case.project.root, case.block.seal
    if seal and case.baseline:
        yield compare_tests(root, case.baseline, case.files, runs, seal.pins, case.waivers)
    if case.base:
        baseline = baseline_at(root, case.base, case.files)
        waivers = (*case.waivers, *case.block.repins)
        yield compare_tests(root, baseline, case.files, runs, (), waivers)


def base_findings(case: Case) -> Iterator[Finding]:
    """With no seal, nobody agreed to the base's plan or commands, so a difference is only shown."""
    if case.base is None or case.at_base is None:
        return
    plan, before = case.binding.plan or "", case.at_base.criteria
    if before and (changes := rules.differences(before, case.agreement)):
        yield Finding("plan_differs", f"since the base, {rules.described(changes)}", plan)
    if case.left_over != Contract():
        defect = (
            "the links, waivers and exception from the base are for another plan, and were ignored"
        )
        yield Finding("contract_left_over", defect, case.project.contract or "")
    yield from command_findings(case.project.root, case.base, case.suites)


def conformance(case: Case) -> Conformance:
    spec = case.binding.spec
    report = read_conformance(case.project.root, spec) if spec else None
    files = {path: cited_text(case, path) for path in cited_paths(report)} if report else {}
    return assess(spec, report, files)


def cited_text(case: Case, path: str) -> str | None:
    """None for a file that is gone. One outside the project is no evidence about it."""
    root = case.project.root
    try:
        is_inside = (root / path).resolve().is_relative_to(root)
        return source_text(read_bytes(root / path, path)) if is_inside else None
    except (KeystoneError, OSError, ValueError, RuntimeError):
        return None

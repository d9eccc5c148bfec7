"""Everything that a verify knows before it runs anything."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from keystone.errors import KeystoneError
from keystone.evidence.agreement import Agreement, without
from keystone.evidence.linking import Past
from keystone.gates.baseline import current_tests
from keystone.gates.suites import find_suites
from keystone.model.baseline import Baseline
from keystone.model.block import Block
from keystone.model.commands import Kind, Suite
from keystone.model.plans import Contract, Plan, Waiver
from keystone.model.receipt import Binding
from keystone.model.sources import TestFile
from keystone.plans.read import read_plan
from keystone.project.project import Project
from keystone.reports.verify_markdown import HEADING
from keystone.stages import documents, freshness
from keystone.stages.seal import base_of, gather_past, sealed_baseline
from keystone.stages.verify.request import Request
from keystone.stages.work import Work, open_work
from keystone.text.clean import listed
from keystone.text.digest import digest
from keystone.text.files import read_bytes
from keystone.vcs.history import merge_base


@dataclass(frozen=True)
class Case:
    project: Project
    request: Request
    work: Work | None  # None without state
    binding: Binding
    agreement: Agreement  # without what earlier work left in the contract
    left_over: Contract
    spec: Plan | None
    suites: tuple[Suite, ...]
    base: str | None  # the merge base with `--base`
    at_base: Agreement | None

    @property
    def block(self) -> Block:
        return self.work.block if self.work else Block()

    @property
    def exception(self) -> str | None:
        if self.block.seal:
            return self.block.seal.exception
        is_stated = self.work is not None and self.work.state.controlled_exception
        return self.agreement.contract.exception or ("set in the state" if is_stated else None)

    @property
    def waivers(self) -> tuple[Waiver, ...]:
        """Those in force. Where waiving is reserved for a person, an edit of the file is none."""
        block, written = self.block, self.agreement.contract.waivers
        if block.seal and "waive" in self.project.config.reserved:
            recorded = {waiver.test for waiver in block.waivers}
            written = tuple(waiver for waiver in written if waiver.test in recorded)
        return tuple(waiver for waiver in written if waiver not in block.repins)

    @cached_property
    def statements(self) -> Mapping[str, str]:
        """`--evidence`, by the ids as the plan spells them."""
        found = {}
        for name, text in self.request.evidence.items():
            criterion = self.agreement.find(name)
            if criterion is None:
                ids = listed([each.id for each in self.agreement.criteria], 12)
                raise KeystoneError(f"--evidence: there is no criterion {name}.", f"Use {ids}.")
            found[criterion.id] = text.strip()
        return found

    @cached_property
    def start(self) -> str | None:
        """The commit that the work started from, if anything says so."""
        return base_of(self.project.root, self.block) or self.base

    @cached_property
    def baseline(self) -> Baseline | None:
        return sealed_baseline(self.project.root, self.block)

    @cached_property
    def files(self) -> tuple[TestFile, ...]:
        return current_tests(self.project.root, self.baseline.files if self.baseline else ())

    @cached_property
    def past(self) -> Past:
        return gather_past(self.project.root, self.block, self.baseline, self.start)


def open_case(project: Project, request: Request) -> Case:
    root, work = project.root, open_work(project) if project.state else None
    spec_path = project.path_of(request.spec) if request.spec else None
    spec = read_plan(root, spec_path, project.config.plan_headings) if spec_path else None
    # A spec's scenarios serve as the criteria when there is no other plan.
    plan = project.path_of(request.plan) if request.plan else project.plan or spec_path
    digest_of_files = freshness.documents_digest(project, plan)
    written = documents.read_agreement(project, plan if plan and (root / plan).exists() else None)
    kinds = list(Kind) if request.full else [Kind.TEST, Kind.COVERAGE]
    kinds = [kind for kind in kinds if request.coverage or kind is not Kind.COVERAGE]
    suites = find_suites(project, kinds, request.test_command)
    base = merge_base(root, request.base) if request.base else None
    is_sealed = work is not None and work.block.seal is not None
    at_base = documents.agreement_at(project, plan, base) if base and not is_sealed else None
    left_over = documents.left_over(at_base, written) if at_base else Contract()
    binding = Binding(
        plan=plan,
        spec=spec_path,
        report=_report_path(project, request.report) if request.report else None,
        documents=digest_of_files,
        agreement=written.digest(),
        settings=freshness.test_settings_digest(project.config),
        test_commands=tuple(digest(s.commands[Kind.TEST].declared or "") for s in suites),
    )
    agreement = replace(written, contract=without(written.contract, left_over))
    return Case(project, request, work, binding, agreement, left_over, spec, suites, base, at_base)


def _report_path(project: Project, given: str) -> str:
    """A slip of the keyboard must not replace the plan or the code."""
    path = project.path_of(given)
    present = read_bytes(project.root / path, path) if (project.root / path).exists() else b""
    if present.strip() and not present.startswith(HEADING.encode()):
        cause = f"--report: {path} exists, and is not an earlier report."
        raise KeystoneError(cause, "Name another file, or remove that one.")
    return path

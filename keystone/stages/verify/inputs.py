"""The gather step: what was asked and agreed, and all else that is known before anything runs."""

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from keystone.ecosystems.sources.read import source_text
from keystone.errors import KeystoneError
from keystone.evidence.agreement import Agreement, setting_aside, without
from keystone.evidence.conformance import assess, cited_paths, with_unaudited
from keystone.evidence.waivers import in_force
from keystone.gates.waivers import added_waivers
from keystone.model.baseline import Baseline
from keystone.model.block import Block, SealedCommand
from keystone.model.commands import Kind, Suite
from keystone.model.conformance import Conformance
from keystone.model.plans import Contract, Criterion, Plan, Waiver
from keystone.model.receipt import Binding
from keystone.plans.conformance import read_conformance
from keystone.plans.locate import plan_file
from keystone.plans.read import read_plan
from keystone.project.project import Project
from keystone.reports.verify_markdown import HEADING
from keystone.stages import documents, freshness
from keystone.stages.seal import sealed_baseline, sealed_commands, suites_under_seal
from keystone.stages.slices import delivered
from keystone.stages.start import Start
from keystone.stages.verify.pull_request import PullRequest, pull_request
from keystone.stages.verify.request import Request
from keystone.stages.work import Work, open_work
from keystone.store import telemetry
from keystone.text.clean import listed
from keystone.text.digest import digest
from keystone.text.files import read_bytes
from keystone.vcs.history import merge_base


class Inputs(Struct, frozen=True, dict=True):
    id: str
    created: str
    actor: str
    project: Project
    request: Request
    work: Work | None  # None without state
    binding: Binding
    agreement: Agreement  # without what earlier work left in the contract
    left_over: Contract
    spec: Plan | None
    conformance: Conformance
    suites: tuple[Suite, ...]
    test_commands: tuple[SealedCommand, ...]  # today's, as a seal would hold them
    baseline: Baseline | None
    base: str | None  # the merge base with `--base`
    start: str | None  # the commit that the work started from, if anything says so
    at_base: Agreement | None
    pull_request: PullRequest
    sealed: Block  # the block, or else as much of one as the change has committed
    origin: Start  # of `sealed`
    later: tuple[Criterion, ...]

    @property
    def block(self) -> Block:
        return self.work.block if self.work else Block()

    @property
    def exception(self) -> str | None:
        if self.sealed.seal:
            return self.sealed.seal.exception
        is_stated = self.work is not None and self.work.state.controlled_exception
        return self.agreement.contract.exception or ("set in the state" if is_stated else None)

    @property
    def is_planless(self) -> bool:
        """The change is held only to the tests, and to those of its base."""
        return self.pull_request.needs_no_plan and not self.agreement.criteria

    @cached_property
    def waivers(self) -> tuple[Waiver, ...]:
        if self.base and not self.block.seal:
            return self.added_waivers
        return in_force(self.agreement.contract.waivers, self.block, self.project.config)

    @cached_property
    def added_waivers(self) -> tuple[Waiver, ...]:
        """Those that count under `--base`."""
        added = added_waivers(self.project, self.base) if self.base else ()
        return in_force(added, self.sealed, self.project.config)

    @cached_property
    def statements(self) -> Mapping[str, str]:
        """`--evidence`, by the ids as the plan spells them. What a review accepted stands."""
        kept = delivered(self.project.root, self.agreement, self.start).items()
        stated = {each.id for each in self.agreement.criteria if each.manual or each.minor}
        found = {id: f"approved as {x.id}" for id, x in kept if id in stated and not x.tests}
        for name, text in self.request.evidence.items():
            criterion = self.agreement.find(name)
            if criterion is None:
                ids = listed([each.id for each in self.agreement.criteria], 12)
                raise KeystoneError(f"--evidence: there is no criterion {name}.", f"Use {ids}.")
            found[criterion.id] = text.strip()
        return found


def gather(project: Project, request: Request) -> Inputs:
    root, work = project.root, open_work(project) if project.state else None
    block = work.block if work else Block()
    spec_path = project.path_of(request.spec) if request.spec else _unfixed_spec(root, block)
    spec = read_plan(root, spec_path, project.config.plan_headings) if spec_path else None
    asked = project.path_of(request.plan) if request.plan else None
    base = merge_base(root, request.base) if request.base else None
    change = pull_request(project, base, asked) if base and not block.seal else PullRequest()
    # A spec's scenarios serve as the criteria when there is no other plan.
    plan = asked or change.plan or project.plan or spec_path
    digest_of_files = freshness.documents_digest(project, plan)
    exists = plan and (root / plan_file(root, plan)).exists()
    written = documents.read_agreement(project, plan if exists else None)
    kinds = list(Kind) if request.full else [Kind.TEST, Kind.COVERAGE]
    kinds = [kind for kind in kinds if request.coverage or kind is not Kind.COVERAGE]
    suites = suites_under_seal(project, block, kinds, request.test_command)
    at_base = documents.agreement_at(project, plan, base) if base and not block.seal else None
    left_over = documents.left_over(root, at_base, written) if at_base else Contract()
    agreement = replace(written, contract=without(written.contract, left_over))
    record = change.record
    sealed = record.applied_to(Block(record.block)) if record else block
    origin = Start(root, sealed)
    if at_base and not record:
        retired = {name for name, x in delivered(root, agreement, base).items() if x.retired}
        agreement, at_base = setting_aside(agreement, retired), setting_aside(at_base, retired)
    binding = Binding(
        plan=plan,
        spec=spec_path,
        report=_report_path(project, request.report) if request.report else None,
        documents=digest_of_files,
        agreement=written.digest(),
        settings=freshness.test_settings_digest(project.config),
        test_commands=tuple(digest(s.commands[Kind.TEST].declared or "") for s in suites),
    )
    return Inputs(
        id=telemetry.new_id(),
        created=telemetry.now(),
        actor=project.actor(request.by),
        project=project,
        request=request,
        work=work,
        binding=binding,
        agreement=agreement,
        left_over=left_over,
        spec=spec,
        conformance=_conformance(root, spec_path, spec),
        suites=suites,
        test_commands=sealed_commands(suites),
        baseline=sealed_baseline(root, block),
        base=base,
        start=(origin.commit if block.seal else None) or base,
        at_base=at_base,
        pull_request=change,
        sealed=sealed,
        origin=origin,
        later=written.later,
    )


def cited_text(root: Path, path: str) -> str | None:
    """None for a file that is gone. One outside the project is no evidence about it."""
    try:
        is_inside = (root / path).resolve().is_relative_to(root)
        return source_text(read_bytes(root / path, path)) if is_inside else None
    except (KeystoneError, OSError, ValueError, RuntimeError):
        return None


def _unfixed_spec(root: Path, block: Block) -> str | None:
    """Leaving off `--spec` does not clear the items that an earlier verify found to fix."""
    spec = block.failures.spec
    return spec if spec and (root / plan_file(root, spec)).is_file() else None


def _conformance(root: Path, path: str | None, spec: Plan | None) -> Conformance:
    report = read_conformance(root, path) if path else None
    files = {cited: cited_text(root, cited) for cited in cited_paths(report)} if report else {}
    assessed = assess(path, report, files)
    return with_unaudited(assessed, spec, report) if spec and report else assessed


def _report_path(project: Project, given: str) -> str:
    """A slip of the keyboard must not replace the plan or the code."""
    path = project.path_of(given)
    present = read_bytes(project.root / path, path) if (project.root / path).exists() else b""
    if present.strip() and not present.startswith(HEADING.encode()):
        cause = f"--report: {path} exists, and is not an earlier report."
        raise KeystoneError(cause, "Name another file, or remove that one.")
    return path

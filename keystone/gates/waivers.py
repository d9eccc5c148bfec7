"""The unit gate in the light of the waivers, so that `gate` and `verify` give one answer."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from keystone.evidence.failures import failing, without
from keystone.evidence.gates import judged
from keystone.evidence.matching import TestIndex, match_sources
from keystone.evidence.runs import judge_run
from keystone.evidence.waivers import FLAKY, Excuses, in_force
from keystone.gates.baseline import current_tests
from keystone.gates.suites import is_one_program
from keystone.model.baseline import Baseline
from keystone.model.block import Block
from keystone.model.gates import Gate, GateResult
from keystone.model.plans import Waiver
from keystone.plans.contract import parse_contract, read_contract
from keystone.plans.locate import find_contract
from keystone.project.project import Project
from keystone.store import layout
from keystone.store.blocks import load_baseline, load_block
from keystone.store.history import flaky_so_far
from keystone.text.clean import listed
from keystone.text.files import decode
from keystone.vcs.changes import differing_files
from keystone.vcs.history import read_blobs


def excuses_of(root: Path, waivers: Sequence[Waiver], baseline: Baseline | None) -> Excuses:
    flaky = flaky_so_far(root) if waivers else ()
    return Excuses(waivers, baseline.results if baseline else None, flaky)


def added_waivers(project: Project, commit: str) -> tuple[Waiver, ...]:
    """In any plan's contract. One that the commit holds excused an earlier change, not this one."""
    root = project.root
    own = sorted(f"{layout.PLANS}/{path.name}" for path in (root / layout.PLANS).glob("*.md"))
    paths = [*filter(None, (project.contract, find_contract(root, None, None))), *own]
    paths = differing_files(root, commit, list(dict.fromkeys(paths)))
    then = read_blobs(root, commit, paths).items() if paths else ()
    spent = {x for path, data in then for x in parse_contract(decode(data, path), path).waivers}
    return tuple(x for path in paths for x in read_contract(root, path).waivers if x not in spent)


def gate_excuses(project: Project, start: str | None, is_base: bool) -> Excuses:
    """With no seal to say what failed before, only the change's own waivers excuse a failure."""
    root, path = project.root, project.contract
    block = load_block(root) if project.state else Block()
    waivers = read_contract(root, path).waivers if path else ()
    if start and (is_base or not block.seal):
        lasting = [each for each in waivers if each.reason.endswith(FLAKY) and not is_base]
        waivers = tuple(dict.fromkeys((*lasting, *added_waivers(project, start))))
    waivers = in_force(waivers, block, project.config)
    name = block.seal and block.seal.baseline
    baseline = load_baseline(root, name) if name and waivers else None
    return excuses_of(root, waivers, baseline)


def with_excuses(root: Path, unit: GateResult, excuses: Excuses) -> GateResult:
    tests = [test for run in unit.runs for test in run.tests]
    if not (excuses.waivers and failing(tests)):
        return unit
    ran = TestIndex(tests, match_sources(tests, current_tests(root)))
    excused = excuses.excused(ran).intersection(test.id for test in failing(tests))
    if not excused:
        return unit
    of_runs = {reason for run in unit.runs for reason in judge_run(run)}
    runs = [without(run, excused, partial(is_one_program, root)) for run in unit.runs]
    reasons = [
        *(reason for reason in unit.reasons if reason not in of_runs),
        *(reason for run in runs for reason in judge_run(run)),
    ]
    passed = sum(run.counts.passed for run in runs)
    detail = f"{passed} passed; failed and waived: {listed(sorted(excused))}"
    return replace(judged(Gate.UNIT, reasons, detail, *unit.commands), runs=unit.runs)

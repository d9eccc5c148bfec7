"""What every runner must do, tried on the real runner.

Each module in `samples/` describes one runner: `RUNNER` is its name in a report, `TOOLCHAIN` the
programs that it needs, and `SAMPLES` its projects by name, the REQUIRED ones among them.
"""

from importlib import import_module
from pathlib import Path

import pytest

from keystone.evidence.runs import evidence_line
from keystone.model.results import Channel, Counts, Frame, Status
from tests.support.suites import codes, run_project

REQUIRED = {"passing", "failing", "all_skipped", "load_error", "early_exit"}

MODULES = {
    path.stem: import_module(f"tests.ecosystems.running.samples.{path.stem}")
    for path in sorted(Path(__file__).with_name("samples").glob("*.py"))
}
CASES = [
    pytest.param(
        module.RUNNER,
        sample,
        id=f"{stem}-{name}",
        marks=pytest.mark.toolchain(*module.TOOLCHAIN, *sample.toolchain),
    )
    for stem, module in MODULES.items()
    for name, sample in module.SAMPLES.items()
]


@pytest.mark.parametrize("stem", MODULES)
def test_runner_has_the_required_samples_and_only_one_of_them_is_green(stem):
    samples = MODULES[stem].SAMPLES
    assert samples.keys() >= REQUIRED
    assert [name for name in REQUIRED if not samples[name].reasons] == ["passing"]


@pytest.mark.parametrize(("runner", "sample"), CASES)
def test_sample_is_judged_as_it_should_be(runner, sample, tmp_path):
    root = tmp_path / "my prøject"
    coverage = bool(sample.covered or sample.missed)

    run = run_project(root, sample.files, sample.command, coverage=coverage)

    print(evidence_line(run), Path(run.process.log).read_text(errors="replace"), sep="\n")
    assert codes(run) == sample.reasons
    assert sample.says in evidence_line(run)
    assert sample.counts is None or run.counts == Counts(*sample.counts)
    if run.tests or not sample.reasons:
        assert run.channel is Channel.RUNNER
        assert runner in run.runners
    check_results(run, sample, root)
    check_coverage(run, sample)


def check_results(run, sample, root):
    by_id = {test.id: test for test in run.tests}
    assert len(by_id) == len(run.tests)
    for test in run.tests:
        assert test.name
        assert test.file is None or (root / test.file).is_file()
        assert test.message or test.status is not Status.FAILED
    assert by_id.keys() >= sample.tests.keys()
    for test_id, fields in sample.tests.items():
        assert {name: getattr(by_id[test_id], name) for name in fields} == fields
    if sample.frame:
        assert Frame(*sample.frame) in [f for each in run.tests + run.errors for f in each.trace]


def check_coverage(run, sample):
    for kind in ("covered", "missed"):
        if place := getattr(sample, kind):
            file, line = place
            assert file in run.coverage.files, run.coverage
            assert line in getattr(run.coverage.files[file], kind)

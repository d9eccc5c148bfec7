"""Reading the JUnit XML of one `cargo nextest run`."""

from pathlib import Path

import msgspec
from msgspec.structs import replace

from keystone.ecosystems.running.formats.fields import number
from keystone.ecosystems.running.formats.files import BadReportError, is_fresh
from keystone.ecosystems.running.formats.junit import failed_tries, outcome_of
from keystone.ecosystems.running.formats.sources import Sources
from keystone.ecosystems.running.formats.xml import elements
from keystone.ecosystems.running.protocol import Launch, Report
from keystone.ecosystems.running.shims.records import Record
from keystone.ecosystems.rust.cargo import build_errors
from keystone.ecosystems.rust.targets import NO_COVERAGE, Target
from keystone.model.results import LineCoverage, Status, TestResult

EXIT_NO_TESTS = 4


class _Target(msgspec.Struct):
    name: str
    kind: list[str]
    src_path: str


class _Package(msgspec.Struct):
    name: str
    targets: list[_Target]


class _Metadata(msgspec.Struct):
    packages: list[_Package]
    workspace_root: str


def read_nextest(record: Record, launch: Launch) -> Report:
    sources = Sources(launch)
    metadata = _metadata(record)
    file = _report_file(record, Path(metadata.workspace_root))
    tests: list[TestResult] = []
    incomplete = "" if file or record.exit_status else "nextest wrote no JUnit report"
    try:
        tests = _results(file, metadata, sources) if file else []
    except BadReportError as error:
        incomplete = f"nextest's JUnit report {error}"
    report = Report(
        "nextest",
        tuple(tests),
        tuple(build_errors(record, sources)) if record.exit_status and not file else (),
        incomplete,
        found_no_tests=record.exit_status == EXIT_NO_TESTS,
        stopped_early=any(test.status is Status.FAILED for test in tests)
        and any("not run due to" in line for line in record.lines()),
        coverage=LineCoverage(unavailable=NO_COVERAGE),
    )
    return record.settle(report)


def _metadata(record: Record) -> _Metadata:
    try:
        return msgspec.json.decode((record.path / "metadata.json").read_bytes(), type=_Metadata)
    except (OSError, msgspec.DecodeError):
        return _Metadata([], str(record.folder))


def _report_file(record: Record, workspace: Path) -> Path | None:
    """Ours, or the one that the project's own profile asked for."""
    started_ns = (record.path / "folder").stat().st_mtime_ns
    files = (record.path / "junit.xml", *workspace.glob("target/nextest/*/*.xml"))
    return next((file for file in files if file.is_file() and is_fresh(file, started_ns)), None)


def _results(file: Path, metadata: _Metadata, sources: Sources) -> list[TestResult]:
    workspace = Path(metadata.workspace_root)
    targets = {
        _binary_id(package, target): Target(target.name, Path(target.src_path), workspace, sources)
        for package in metadata.packages
        for target in package.targets
    }
    tests = []
    for case, _ in elements(file):
        binary = case.get("classname", "")
        if case.tag == "testcase" and not binary.startswith("@setup-script:"):
            target = targets.get(binary) or Target(binary, None, workspace, sources)
            status, cause = outcome_of(case)
            output = "" if cause is None else cause.text or cause.get("type", "")
            test = target.result(case.get("name", ""), status, output, number(case.get("time")))
            tests.append(replace(test, flaky=cause is None and bool(failed_tries(case))))
            case.clear()
    return sorted(tests, key=lambda test: test.id)


def _binary_id(package: _Package, target: _Target) -> str:
    kind = target.kind[0]
    if kind == "test":
        return f"{package.name}::{target.name}"
    if kind in ("bin", "bench", "example", "custom-build"):
        return f"{package.name}::{kind}/{target.name}"
    return package.name

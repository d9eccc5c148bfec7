"""Reading the output of one `cargo test`: a harness's text for each target in turn."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from keystone.ecosystems.running.formats.fields import first_line
from keystone.ecosystems.running.formats.lines import read_lines
from keystone.ecosystems.running.formats.sources import Sources
from keystone.ecosystems.running.protocol import Launch, Report
from keystone.ecosystems.running.shims.records import Record
from keystone.ecosystems.rust.libtest import ANNOUNCEMENT, Harness
from keystone.ecosystems.rust.targets import NO_COVERAGE, Target
from keystone.model.results import LineCoverage, LoadError, Status, TestResult
from keystone.text.patterns import regex

MAX_ERRORS = 20

# The second form is what --verbose prints.
_BINARY = regex(r" {5}Running (?:[^`].*? \((.+-\w{16})\)$|`((?:(?! --)[^`])+?-[0-9a-f]{16})[ `])")
_DOC_TESTS = regex(r" {3}Doc-tests (\S+)")
_DOC_TEST = regex(r"(.+?) - (.*?) ?\(line (\d{1,9})\)")
_ERROR = regex(r"error(?:\[E\d+\])?: ")
_CRASH = regex(r" +process didn't exit successfully: `.*` \((.*)\)")
_ERROR_PLACE = regex(r" +--> ")


def read_cargo_test(record: Record, launch: Launch) -> Report:
    sources = Sources(launch)
    tests: list[TestResult] = []
    errors: list[LoadError] = []
    incomplete = ""
    for target, harness in _harnesses(record, sources):
        results = list(_results(target, harness))
        tests += results
        if harness.failures and all(test.status is not Status.FAILED for test in results):
            errors.append(LoadError(f"{target.name} counts a failure that it does not name"))
        if not harness.ended:
            incomplete = incomplete or (
                f"the tests of {target.name} ended with no summary, "
                f"after {len(results)} of {harness.announced}"
            )
    if record.exit_status and incomplete:
        errors += _crashes(record)
    elif record.exit_status and not tests:
        errors += build_errors(record, sources)
    report = Report(
        "cargo",
        tuple(tests),
        tuple(errors),
        incomplete,
        # Cargo runs no target after one that fails, and says so only when told to go on.
        stopped_early=any(test.status is Status.FAILED for test in tests)
        and not any(re.match(r"error: \d+ targets? failed", line) for line in record.lines()),
        coverage=LineCoverage(unavailable=NO_COVERAGE),
    )
    said = next(filter(_ERROR.match, record.lines()), "") if record.exit_status else ""
    return record.settle(report, said)


def build_errors(record: Record, sources: Sources) -> list[LoadError]:
    """The compiler's errors, each with the place that it points to."""
    errors: list[LoadError] = []
    previous = ""
    for line in record.lines():
        if _ERROR.match(previous) and _ERROR_PLACE.match(line) and len(errors) < MAX_ERRORS:
            places = (sources.frames(line, base) for base in _upward(record.folder))
            trace = next(filter(None, places), ())
            errors.append(LoadError(first_line(previous), trace[0].file if trace else None, trace))
        previous = line
    return errors


def _crashes(record: Record) -> Iterator[LoadError]:
    for crash in filter(None, map(_CRASH.fullmatch, record.lines())):
        yield LoadError(first_line(f"a test binary crashed ({crash[1]})"))


def _harnesses(record: Record, sources: Sources) -> list[tuple[Target, Harness]]:
    found: list[tuple[Target, Harness]] = []
    target = Target("cargo", None, record.folder, sources)
    harness = None
    for line in record.lines():
        if binary := _BINARY.match(line):
            target, harness = _target(binary[1] or binary[2], record, sources), None
        elif docs := _DOC_TESTS.fullmatch(line):
            target, harness = Target(docs[1], None, target.workspace, sources), None
        elif (announced := ANNOUNCEMENT.fullmatch(line)) and (not harness or harness.ended):
            harness = Harness(int(announced[1]))
            found.append((target, harness))
        elif harness:
            harness.read(line)
    return found


def _target(binary: str, record: Record, sources: Sources) -> Target:
    """Cargo does not say whose binary it runs, but the list of inputs beside the binary does."""
    name = Path(binary).name.rpartition("-")[0]
    inputs = record.folder / f"{binary}.d"
    rule = next(read_lines(inputs), "") if inputs.is_file() else ""
    if first := re.search(r": ((?:\\ |\S)+)", rule):
        main_file = first[1].replace("\\ ", " ")
        workspaces = [base for base in _upward(record.folder) if (base / main_file).is_file()]
        workspaces += [base for base in _upward(inputs.parent) if (base / main_file).is_file()]
        # A member may have a file of the same name, but only the workspace has the lock file.
        workspaces.sort(key=lambda base: (base / "Cargo.lock").is_file(), reverse=True)
        if workspaces:
            return Target(name, workspaces[0] / main_file, workspaces[0], sources)
    return Target(name, None, record.folder, sources)


def _upward(folder: Path) -> tuple[Path, ...]:
    return (folder, *folder.parents)


def _results(target: Target, harness: Harness) -> Iterator[TestResult]:
    examples: list[TestResult] = []
    for path, status in sorted(harness.statuses.items()):
        output = "\n".join(harness.outputs.get(path, ()))
        example = _DOC_TEST.fullmatch(path)
        result = target.result(example[2] if example else path, status, output)
        if example:
            file = target.sources.find(example[1], [target.workspace])
            title = f"{file or example[1]}::{example[2] or 'crate'} (example)"
            name = title.rpartition("::")[2]
            examples.append(replace(result, id=title, name=name, file=file, line=int(example[3])))
        else:
            yield result
    yield from _numbered(examples)


def _numbered(examples: list[TestResult]) -> Iterator[TestResult]:
    """An item's examples are told apart by order, since any edit would change a line number."""
    seen: Counter[str] = Counter()
    for example in sorted(examples, key=lambda each: each.line or 0):
        seen[example.id] += 1
        yield replace(example, id=f"{example.id}[{seen[example.id]}]")

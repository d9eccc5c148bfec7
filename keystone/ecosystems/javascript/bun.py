"""`bun test`, which writes JUnit XML. `injected/bun.cjs` notes each start."""

from collections.abc import Iterator
from pathlib import Path

import msgspec
from msgspec.structs import replace

from keystone.ecosystems.javascript.coverage import read_coverage
from keystone.ecosystems.running.formats.files import BadReportError, is_fresh
from keystone.ecosystems.running.formats.sources import Sources
from keystone.ecosystems.running.journal import open_journals
from keystone.ecosystems.running.protocol import Launch, Report
from keystone.ecosystems.running.scripts import script_text
from keystone.ecosystems.running.shims.stubs import put_first
from keystone.model.results import Counts, LineCoverage

PRELOAD = Path(__file__).with_name("injected") / "bun.cjs"
SHARED_FILES = ("junit.xml", "lcov.info")
ENDED_EARLY = "bun ended before it had finished"
OWN_COVERAGE = "the project has its own bun coverage settings: name its file in the config"


class _Start(msgspec.Struct):
    folder: str
    report: str | None  # when the project's own flag names the file
    finished: bool


def prepare(launch: Launch) -> Launch:
    folder = launch.scratch / "bun"
    folder.mkdir()
    flags = [f"--preload={PRELOAD}", "--reporter=junit", f"--reporter-outfile={folder}/junit.xml"]
    if launch.coverage and _may_measure(launch):
        flags += ["--coverage", "--coverage-reporter=lcov", f"--coverage-dir={folder}"]
    quoted = (f'"{flag}"' if " " in flag else flag for flag in flags)
    return put_first(open_journals(launch), "BUN_OPTIONS", " ".join(quoted), " ")


def collect(launch: Launch) -> Iterator[Report]:
    folder = launch.scratch / "bun"
    starts = sorted(path.parent for path in folder.glob("*/start.json"))
    for name in SHARED_FILES:
        if starts and (folder / name).exists():
            (folder / name).replace(starts[-1] / name)
    for start in starts:
        try:
            yield _report(launch, start)
        except (OSError, BadReportError, msgspec.DecodeError):
            yield Report("bun", incomplete=ENDED_EARLY)


def _may_measure(launch: Launch) -> bool:
    """Our flags would wake a threshold in the project's settings, or redirect its own report."""
    if not (launch.folder / "package.json").is_file():
        return False
    patterns = ("bunfig.toml", "*/bunfig.toml", "*/*/bunfig.toml")
    settings = (path for each in patterns for path in launch.folder.glob(each) if path.is_file())
    if any(b"coverage" in path.read_bytes() for path in settings):
        return False
    return "--coverage" not in script_text(launch)


def _report(launch: Launch, folder: Path) -> Report:
    from keystone.ecosystems.javascript.bun_report import read_report

    note = folder / "start.json"
    start = msgspec.json.decode(note.read_bytes(), type=_Start)
    path = Path(start.report) if start.report else folder / "junit.xml"
    if not is_fresh(path, note.stat().st_mtime_ns):
        raise BadReportError("is left from an earlier run")
    launch = replace(launch, folder=Path(start.folder))
    report = read_report(path, Sources(launch))
    failed = bool(report.errors or Counts.of(report.tests).failed)
    return replace(
        report,
        incomplete="" if start.finished or failed else ENDED_EARLY,
        stopped_early=failed and not start.finished,
        coverage=_coverage(launch, folder) if launch.coverage else None,
    )


def _coverage(launch: Launch, folder: Path) -> LineCoverage:
    if "--coverage " not in launch.env["BUN_OPTIONS"]:
        return LineCoverage(unavailable=OWN_COVERAGE)
    return read_coverage(launch, [folder])

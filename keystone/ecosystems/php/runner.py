"""PHPUnit and Pest, which `injected/reporter.php` asks for JUnit XML."""

import os
import re
import shutil
from pathlib import Path
from xml.etree.ElementTree import Element

from msgspec.structs import replace

from keystone.ecosystems.running.formats.fields import number
from keystone.ecosystems.running.formats.files import BadReportError
from keystone.ecosystems.running.formats.sources import Sources
from keystone.ecosystems.running.formats.xml import elements
from keystone.ecosystems.running.journal import open_journals
from keystone.ecosystems.running.protocol import Launch, Report
from keystone.ecosystems.running.shims.records import Record
from keystone.ecosystems.running.shims.stubs import put_first
from keystone.model.results import LoadError, Status, TestResult
from keystone.text.clean import one_line
from keystone.text.patterns import regex

REPORTER = Path(__file__).with_name("injected") / "reporter.php"

_SCANNED = "PHP_INI_SCAN_DIR"
# PHPUnit 9 logs these as errors, though they fail no run.
_RISKY = regex("RiskyTest|OutputError|Cover")
_COMPLAINT = regex(r"(PHPUnit\\Framework\\\w+)?::(Warning|Error)")
_DATA_SET = regex(r" with (?:data set |dataset |(?=\())(.*)", re.S)
_PLACE = regex(r"\n+(?:at )?\S.*\.php:\d+")


def prepare(launch: Launch) -> Launch:
    folder = launch.scratch / "php"
    folder.mkdir()
    (folder / "keystone.ini").write_text(f'auto_prepend_file="{REPORTER}"\n')
    launch = put_first(open_journals(launch), _SCANNED, str(folder), os.pathsep)
    if launch.env[_SCANNED] != str(folder) or os.environ.get(_SCANNED) == "":
        return launch
    # An empty entry stands for PHP's own folder, which the variable would otherwise replace.
    return replace(launch, env=launch.env | {_SCANNED: f"{folder}{os.pathsep}"})


def copy_packages(top: Path, copy: Path, _: Path, folders: list[Path]) -> None:
    """Composer's autoloader finds the project from its own real path, so a link will not do."""
    for vendor in (folder / "vendor" for folder in folders):
        twin = copy / vendor.relative_to(top)
        if (vendor / "autoload.php").is_file() and twin.is_symlink():
            twin.unlink()
            shutil.copytree(vendor, twin, symlinks=True)


def read_report(record: Record, launch: Launch) -> Report:
    runner = record.path.stem
    sources = Sources(replace(launch, folder=record.folder))
    path = record.path / "report.xml"
    if fatal := list(record.lines("fatal")):
        return Report(runner, errors=(sources.error_at(fatal[0], int(fatal[1]), fatal[2]),))
    if record.exit_status is not None and not path.exists():
        return Report(runner, errors=(LoadError(""),))  # it has said why on the console
    try:
        cases = [each for each, _ in elements(path) if each.tag == "testcase"]
    except (BadReportError, OSError):
        return Report(runner, incomplete=f"{runner} ended before it had finished")
    # PHPUnit 9 reports its own complaints as tests.
    own = [each for each in cases if _COMPLAINT.fullmatch(_full_name(each))]
    errors = (_message(fault) for each in own for fault in each.iterfind("error"))
    tests = (_test(each, sources, runner) for each in cases if each not in own)
    return record.settle(Report(runner, tuple(tests), tuple(map(LoadError, errors))))


def _test(case: Element, sources: Sources, runner: str) -> TestResult:
    name, *data = _DATA_SET.split(case.get("name", ""), 1)
    *describes, name = name.split(" → ")
    folders = case.get("class", "").split("\\")
    stated = sources.find(case.get("file", "").partition("::")[0])
    is_closure = runner == "pest" and stated
    groups = tuple(x.strip("`") for x in describes) if is_closure else tuple(folders[-1:])
    # Pest gives no path for a class, nor for a closure in some versions.
    file = stated or sources.ending_in("/".join(folders[-2:]) + ".php")
    file = file or sources.ending_in(f"{folders[-1]}.php")
    faults = (x for x in case if x.tag in ("failure", "error"))
    fault = next((x for x in faults if not _is_only_risky(x)), None)
    gave_up = case.find("warning") is not None and case.get("assertions") == "0"
    status = Status.SKIPPED if gave_up or case.find("skipped") is not None else Status.PASSED
    return TestResult(
        id="::".join(filter(None, (file, *groups, name))) + "".join(f"[{x}]" for x in data[:1]),
        name=name,
        status=status if fault is None else Status.FAILED,
        file=file,
        groups=groups,
        line=int(number(case.get("line"))) or None,
        duration=number(case.get("time")),
        message="" if fault is None else _message(fault, case.get("name", "")),
        trace=() if fault is None else sources.frames(fault.text or ""),
    )


def _full_name(case: Element) -> str:
    return f"{case.get('class', '')}::{case.get('name')}"


def _is_only_risky(fault: Element) -> bool:
    kind = fault.get("type", "")
    return kind.startswith("PHPUnit\\Framework\\") and _RISKY.search(kind) is not None


def _message(fault: Element, name: str = "") -> str:
    """The text opens with the test's name, and closes with a trace."""
    text = re.sub(r"\A[\w\\]+::.*\n", "", fault.text or "").removeprefix(name)
    return one_line(_PLACE.split(text, 1)[0]) or fault.get("type", "failed")

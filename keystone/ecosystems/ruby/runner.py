"""RSpec and minitest, Rails included, by a reporter that RUBYOPT loads into every Ruby."""

import os
from pathlib import Path

from msgspec.structs import replace

from keystone.ecosystems.running.formats.hits import read_our_lcov
from keystone.ecosystems.running.journal import coverage_folder, open_journals, read_journals
from keystone.ecosystems.running.protocol import Launch, Report
from keystone.ecosystems.running.shims.keep import keep_entry
from keystone.model.results import LineCoverage

REPORTER = Path(__file__).with_name("injected") / "keystone_reporter.rb"
PROGRAMS = ("ruby", "bundle", "rake", "rspec", "rails")


def prepare(launch: Launch) -> Launch:
    launch = open_journals(launch)
    # Spring would run the tests in a server that started without our reporter.
    launch = replace(launch, env=launch.env | {"DISABLE_SPRING": "1"})
    if len(str(REPORTER).split()) == 1:
        return keep_entry(launch, "RUBYOPT", f"-r{REPORTER}", " ", PROGRAMS)
    # RUBYOPT has no way to quote a space.
    launch = keep_entry(launch, "RUBYLIB", str(REPORTER.parent), os.pathsep, PROGRAMS)
    return keep_entry(launch, "RUBYOPT", f"-r{REPORTER.stem}", " ", PROGRAMS)


def collect(launch: Launch) -> list[Report]:
    reports = read_journals(launch, "rspec", "minitest")
    if reports and launch.coverage:
        test_files = {test.file for report in reports for test in report.tests}
        reports[0] = replace(reports[0], coverage=_coverage(launch, test_files))
    return reports


def _coverage(launch: Launch, test_files: set[str | None]) -> LineCoverage:
    paths = coverage_folder(launch).glob("*.ruby.lcov")
    measured = read_our_lcov(launch, paths, "Ruby measured no file of this project")
    files = {name: lines for name, lines in measured.files.items() if name not in test_files}
    return replace(measured, files=files)

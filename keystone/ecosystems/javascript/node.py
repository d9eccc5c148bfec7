"""jest, vitest, mocha, AVA, node:test and Playwright, which report through `injected/`."""

from pathlib import Path

from msgspec.structs import replace

from keystone.ecosystems.javascript.coverage import read_coverage
from keystone.ecosystems.javascript.other_copies import other_copies
from keystone.ecosystems.running.journal import coverage_folder, open_journals, read_journals
from keystone.ecosystems.running.protocol import Launch, Report
from keystone.ecosystems.running.shims.keep import keep_entry
from keystone.ecosystems.running.shims.stubs import put_first

PRELOAD = Path(__file__).with_name("injected") / "preload.cjs"
PLAYWRIGHT_REPORTER = PRELOAD.with_name("playwright.cjs")
PROGRAMS = ("node",)


def prepare(launch: Launch) -> Launch:
    if not launch.env.get("PW_TEST_REPORTER"):  # which holds one name
        launch = put_first(launch, "PW_TEST_REPORTER", str(PLAYWRIGHT_REPORTER), ",")
    return keep_entry(
        open_journals(launch), "NODE_OPTIONS", f'--require="{PRELOAD}"', " ", PROGRAMS
    )


def collect(launch: Launch) -> list[Report]:
    reports = read_journals(launch, "jest", "vitest", "mocha", "ava", "node:test", "playwright")
    if reports:
        reports[0] = replace(reports[0], other_copies=tuple(other_copies(launch)))
    if reports and launch.coverage:
        folders = sorted(path for path in coverage_folder(launch).iterdir() if path.is_dir())
        reports[0] = replace(reports[0], coverage=read_coverage(launch, folders))
    return reports

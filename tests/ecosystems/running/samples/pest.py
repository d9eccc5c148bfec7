"""Pest cannot be installed offline, so a script stands in for it, with a report like Pest 3's."""

from tests.support.suites import Sample

RUNNER = "pest"
TOOLCHAIN = ("php",)

STAND_IN = """<?php
$report = $_SERVER['argv'][array_search('--log-junit', $_SERVER['argv']) + 1];
if (is_file('report.xml')) copy('report.xml', $report);
exit((int) file_get_contents('status'));
"""
PEST = "php vendor/bin/pest"
FILE = "tests/Unit/PricesTest.php"


def case(name, inside="", place=FILE, owner="PricesTest"):
    names = f'name="{name}" file="{place}::{name}" class="Tests\\Unit\\{owner}"'
    return f'<testcase {names} time="0.25">{inside}</testcase>'


def project(*cases, status=0, report=None):
    report = report or f"<testsuites><testsuite>{''.join(cases)}</testsuite></testsuites>"
    files = {"vendor/bin/pest": STAND_IN, FILE: "", "tests/Unit/TaxTest.php": ""}
    return files | {"status": str(status)} | ({"report.xml": report} if "<" in report else {})


FAILURE = f"<failure>it roundsFailed asserting that 3 is identical to 4.\nat {FILE}:9</failure>"

SAMPLES = {
    "passing": Sample(
        PEST,
        project(
            case("`prices` → it doubles with data set &quot;(1)&quot;"),
            case("Adds tax", place="Tax (Tests\\Unit\\Tax)", owner="TaxTest"),
        ),
        counts=(2, 0, 0),
        tests={
            f'{FILE}::prices::it doubles["(1)"]': {"name": "it doubles", "duration": 0.25},
            "tests/Unit/TaxTest.php::TaxTest::Adds tax": {},
        },
    ),
    "failing": Sample(
        PEST,
        project(case("it rounds", FAILURE), status=1),
        ("test_failed",),
        says="it rounds -- Failed asserting that 3 is identical to 4.",
        frame=(FILE, 9),
    ),
    "all_skipped": Sample(PEST, project(case("it waits", "<skipped/>")), ("no_tests_ran",)),
    "load_error": Sample(PEST, project(report="none", status=1), ("command_failed",)),
    "early_exit": Sample(PEST, project(report="<testsuites>"), ("run_incomplete",)),
}

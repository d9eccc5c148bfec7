import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from keystone.ecosystems.running.formats.coverage import read_coverage_files
from keystone.model.results import FileCoverage
from tests.support.launches import launch_in

SOURCE = "web/src/shop/Cart.java"
LCOV = "TN:\nSF:{}\nDA:1,20\nDA:2,0\nDA:3,0,checksum\nBRDA:2,0,0,1\nend_of_record\n"
COBERTURA = """<?xml version="1.0"?>
<!DOCTYPE coverage SYSTEM "coverage-04.dtd">
<coverage><sources><source>/elsewhere</source></sources><packages><package><classes>
  <class filename="shop/Cart.java"><lines>
    <line number="1" hits="2"/><line number="2" hits="0"/><line number="3" hits="0"/>
  </lines></class>
</classes></package></packages></coverage>"""
JACOCO = """<!DOCTYPE report PUBLIC "-//JACOCO//DTD Report 1.1//EN" "report.dtd">
<report><package name="shop"><sourcefile name="Cart.java">
  <line nr="1" mi="1" ci="2"/><line nr="2" mi="3" ci="0"/><line nr="3" mi="1" ci="0"/>
</sourcefile></package></report>"""


def read(tmp_path, *contents, started_ns=0):
    reports = {f"web/out/{number}": content for number, content in enumerate(contents)}
    sources = dict.fromkeys([SOURCE, "api/src/shop/Cart.java", "web/node_modules/x.js"], "")
    launch = launch_in(tmp_path, sources | reports, folder="web")
    return read_coverage_files(launch, ["out/*"], started_ns)


@pytest.mark.parametrize(
    "content",
    [
        LCOV.format("src/shop/Cart.java") + LCOV.format("node_modules/x.js"),
        LCOV.format("src\\shop\\Cart.java").replace("\n", "\r\n"),
        LCOV.format("/container/app/src/shop/Cart.java"),
        COBERTURA,
        JACOCO,
    ],
    ids=["lcov", "windows", "container", "cobertura", "jacoco"],
)
def test_lines_belong_to_the_projects_files(tmp_path, content):
    assert read(tmp_path, content).files == {SOURCE: FileCoverage({1}, {2, 3})}


def test_line_is_covered_if_any_file_says_so(tmp_path):
    coverage = read(tmp_path, JACOCO, f"SF:{SOURCE}\nDA:2,1\nend_of_record")
    assert coverage.files == {SOURCE: FileCoverage({1, 2}, {3})}


@pytest.mark.parametrize(
    ("contents", "said"),
    [
        ((), "the run wrote no out/*"),
        ((JACOCO, ""), "web/out/1 is empty"),
        ((JACOCO[:-4],), "cut short"),
        ((f"SF:{SOURCE}\nDA:1,1\n",), "cut short"),
        (("<coverage><project/></coverage>",), "not LCOV, Cobertura or JaCoCo"),
        ((LCOV.format("absent.c"),), "no file of this project"),
    ],
)
def test_unusable_files_give_a_reason_and_no_lines(tmp_path, contents, said):
    coverage = read(tmp_path, *contents)
    assert not coverage.files
    assert said in coverage.unavailable


def test_stale_file_gives_no_lines(tmp_path):
    coverage = read(tmp_path, JACOCO, started_ns=time.time_ns() + 10**12)
    assert "earlier run" in coverage.unavailable


@given(st.lists(st.sampled_from([f"SF:{SOURCE}", "SF:", "DA:1,1", "end_of_record"]) | st.text()))
def test_any_text_gives_lines_or_a_reason(tmp_path, lines):
    coverage = read(tmp_path, "\n".join(lines))
    assert bool(coverage.files) != bool(coverage.unavailable)


@pytest.mark.parametrize("report", ["web/lines.xml", "web/build/lines.xml"])
def test_relative_cobertura_source_starts_above_the_report(tmp_path, report):
    files = dict.fromkeys([SOURCE, "tools/shop/Cart.java", "src/shop/Cart.java"], "")
    launch = launch_in(tmp_path, files | {report: COBERTURA.replace("/elsewhere", "src")})
    assert list(read_coverage_files(launch, [report], 0).files) == [SOURCE]

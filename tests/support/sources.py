"""Test sources and results, made in memory."""

from textwrap import dedent

from keystone.ecosystems.sources.read import parse_tests
from keystone.evidence.baseline import compare as rule
from keystone.model.baseline import Terms, Today
from keystone.model.results import Channel, CommandRun, Counts, Status, SuiteRun, TestResult


def parsed(files):
    return tuple(parse_tests(path, dedent(text).encode()) for path, text in files.items())


def result(result_id, status=Status.PASSED, **fields):
    """From an id such as `file::group::name[parameter]`."""
    file, *groups, name = result_id.split("::")
    known = {"name": name.partition("[")[0], "file": file, "groups": tuple(groups)}
    return TestResult(result_id, status=status, **(known | fields))


def suite_run(*tests, exit_status=0, **fields):
    results = tuple(result(test) if isinstance(test, str) else test for test in tests)
    known = {"channel": Channel.RUNNER, "tests": results, "counts": Counts.of(results)}
    return SuiteRun(CommandRun("test", exit_status, 0.0, "log"), **(known | fields))


def compare(baseline, files, settings, runs, pins=(), waivers=()):
    today = Today(tuple(files), tuple(runs), tuple(settings))
    return rule.compare(baseline, today, Terms(tuple(pins), tuple(waivers)))

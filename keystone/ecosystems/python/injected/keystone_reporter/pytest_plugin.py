"""Records a pytest session. It only observes: no outcome and no output changes.

PYTEST_DONT_REWRITE
"""

from __future__ import annotations

import os
from collections.abc import Generator
from pathlib import Path
from typing import Any

import pytest

from . import COVERAGE, JOURNALS
from .environment import follow_children
from .journal import Journal, describe, tested_modules

INTERRUPTED, NO_TESTS = 2, 5
RETRY_PLUGINS = ("retry", "flaky")  # which turn a failure into a pass for a good reason
TRIED_AGAIN = ("rerun", "retried")  # their outcomes for an attempt that does not count
DRY_RUN_OPTIONS = ("collectonly", "setuponly", "showfixtures")


@pytest.hookimpl(hookwrapper=True, trylast=True)
def pytest_cmdline_parse(pluginmanager: Any) -> Generator[None, Any, None]:
    """The earliest hook. It also sees a `conftest.py` that does not load, and bad options."""
    folder = os.environ.get(JOURNALS)
    journal = Journal.claim("pytest")
    if journal and folder:
        pluginmanager.register(Recorder(journal, Path(folder).with_name("pytest-cache")))
    if COVERAGE in os.environ:
        from .tracing import start

        start()
    outcome = yield
    if journal and outcome.excinfo:
        _record_exception(journal, outcome.excinfo[1])
        journal.add("end")
        journal.release()


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(item: Any, call: Any) -> Generator[None, Any, None]:
    """Only here is the exception at hand. xdist carries the attribute back from its workers."""
    report = (yield).get_result()
    if call.excinfo and report.failed:
        report.keystone_failure = describe(call.excinfo.value, call.excinfo.tb)
        item.keystone_has_failed = True
    if hasattr(item, "keystone_has_failed"):  # some plugins report no attempt but the last
        report.keystone_has_failed = True


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_logstart() -> None:
    if COVERAGE in os.environ:
        from .tracing import resume

        resume()


@pytest.hookimpl(hookwrapper=True)
def pytest_make_collect_report() -> Generator[None, Any, None]:
    report = (yield).get_result()
    excinfo = getattr(getattr(report, "call", None), "excinfo", None)
    if excinfo and report.failed:
        error = _underlying(excinfo.value)
        report.keystone_failure = describe(error, error.__traceback__)


def pytest_sessionfinish(session: Any) -> None:
    """Under xdist, only the workers import the project's code."""
    if hasattr(session.config, "workeroutput"):
        session.config.workeroutput["keystone_imported"] = tested_modules()


class Recorder:
    def __init__(self, journal: Journal, cache: Path) -> None:
        self._journal = journal
        self._cache = cache
        self._root = ""
        self._running: dict[tuple[str, Any], dict[str, Any]] = {}
        self._finished = 0
        self._any_failed = False
        self._interruption = ""
        self._may_retry = False
        self._end: dict[str, Any] | None = {}  # `--help` and the like start no session

    @pytest.hookimpl(trylast=True)
    def pytest_configure(self, config: Any) -> None:
        self._root = str(getattr(config, "rootpath", None) or config.rootdir)
        plugins = " ".join(n for n, _ in config.pluginmanager.list_name_plugin() if "/" not in n)
        self._may_retry = any(word in plugins for word in RETRY_PLUGINS)
        # A cache that exists may hold something that the tests need; a new one is only litter.
        cache = getattr(config, "cache", None)
        if cache and hasattr(cache, "_cachedir") and not cache._cachedir.exists():
            cache._cachedir = self._cache

    @pytest.hookimpl(hookwrapper=True)
    def pytest_cmdline_main(self) -> Generator[None, Any, None]:
        outcome = yield
        if outcome.excinfo and not isinstance(outcome.excinfo[1], SystemExit):
            _record_exception(self._journal, outcome.excinfo[1])
        if self._end is not None:
            self._journal.add("end", **self._end)
        self._journal.release()

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionstart(self, session: Any) -> None:
        self._end = None
        if session.config.pluginmanager.has_plugin("dsession"):  # xdist is about to start workers
            follow_children()

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any) -> None:
        self._journal.imported += getattr(node, "workeroutput", {}).get("keystone_imported", ())

    def pytest_collectreport(self, report: Any) -> None:
        file = os.path.join(self._root, report.nodeid.partition("::")[0])
        if report.failed:
            self._any_failed = True
            self._journal.add("error", file=file, **_failure(report))
        elif report.skipped:
            name = os.path.basename(file)
            self._journal.add("test", file=file, name=name, **_skip(report))

    def pytest_runtest_logreport(self, report: Any) -> None:
        key = (report.nodeid, getattr(report, "node", None))  # xdist may run one test twice at once
        test = self._running.setdefault(key, {"duration": 0.0})
        is_subtest = hasattr(report, "context")
        test["duration"] += 0 if is_subtest else getattr(report, "duration", 0)
        is_disguised = report.passed and hasattr(report, "keystone_failure") and not self._may_retry
        test["retried"] = hasattr(report, "keystone_has_failed")
        if report.outcome in TRIED_AGAIN:
            test = self._running[key] = {"duration": 0.0}
        elif (report.failed or is_disguised) and test.get("status") != "failed":
            test.update(status="failed", **_failure(report))
        elif "status" not in test and not is_subtest:
            if report.skipped:
                test.update(_skip(report))
            elif report.passed and report.when == "call":
                test["status"] = "passed"
        if report.when not in ("setup", "call"):  # the teardown, or a worker's crash
            self._finish(report, self._running.pop(key))

    def pytest_keyboard_interrupt(self, excinfo: Any) -> None:
        if excinfo.typename != "Interrupted":  # pytest's own way to stop at a failure
            self._interruption = "pytest was stopped: " + describe(excinfo.value, None)["message"]

    def pytest_internalerror(self, excinfo: Any) -> None:
        self._interruption = "pytest crashed: " + describe(excinfo.value, None)["message"]

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionfinish(self, session: Any, exitstatus: int) -> None:
        if not self._journal.imported:  # now, while the `pythonpath` option is in force
            self._journal.imported = tested_modules()
        self._any_failed |= any(test.get("status") == "failed" for test in self._running.values())
        left = session.testscollected - self._finished
        only_looks = any(session.config.getoption(name, False) for name in DRY_RUN_OPTIONS)
        cut_short = left > 0 and not only_looks
        incomplete = self._interruption
        if cut_short and not (incomplete or self._any_failed):
            incomplete = f"pytest never ran {left} of the tests that it collected"
        self._end = {
            "incomplete": incomplete,
            "found_no_tests": exitstatus == NO_TESTS,
            "stopped_early": self._any_failed and (cut_short or exitstatus == INTERRUPTED),
        }

    def _finish(self, report: Any, test: dict[str, Any]) -> None:
        if "status" not in test:  # `--setup-only`, or an attempt that a plugin will repeat
            return
        self._finished += 1
        self._any_failed |= test["status"] == "failed"
        file, _, rest = report.nodeid.partition("::")
        path, bracket, parameter = rest.partition("[")
        *groups, name = path.split("::")
        defined_in, line, _ = report.location or (file, None, None)
        if defined_in != file and not os.path.isfile(os.path.join(self._root, file)):
            file = defined_in  # outside pytest's root, an id does not hold the path
        self._journal.add(
            "test",
            file=os.path.join(self._root, file),
            groups=groups,
            name=name or os.path.basename(file),
            parameter=bracket + parameter,
            line=line + 1 if isinstance(line, int) and line >= 0 and defined_in == file else None,
            **test,
        )


def _failure(report: Any) -> dict[str, Any]:
    crash = getattr(report.longrepr, "reprcrash", None)
    fallback = {"message": crash.message if crash else str(report.longrepr)}
    return getattr(report, "keystone_failure", fallback)


def _skip(report: Any) -> dict[str, Any]:
    if hasattr(report, "wasxfail"):
        reason = f"expected to fail: {report.wasxfail}".rstrip(": ")
    else:
        reason = str(report.longrepr[2]) if isinstance(report.longrepr, (tuple, list)) else ""
    return {"status": "skipped", "message": reason.replace("Skipped: ", "", 1)}


def _underlying(error: BaseException) -> BaseException:
    """pytest wraps an import error in one of its own, whose text is a whole traceback."""
    wrapped = type(error).__name__ in ("CollectError", "ConftestImportFailure")
    return (error.__cause__ or error.__context__ or error) if wrapped else error


def _record_exception(journal: Journal, error: BaseException) -> None:
    cause = _underlying(error)
    failure = describe(cause, cause.__traceback__)
    failure["message"] = failure["message"].rpartition(": error: ")[2]  # not the usage text
    journal.add("error", **failure)

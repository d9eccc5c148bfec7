"""Records a run of unittest's text runner, by listening to the result that it makes."""

from __future__ import annotations

import functools
import os
from time import perf_counter  # bound now, since tests mock the clock

from . import COVERAGE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from .journal import Journal

EVENTS = (
    "startTest",
    "stopTest",
    "addSuccess",
    "addFailure",
    "addError",
    "addSkip",
    "addExpectedFailure",
    "addUnexpectedSuccess",
    "addSubTest",
)


def observe(runner_class: Any) -> None:
    plain_run = runner_class.run

    @functools.wraps(plain_run)
    def run(runner: Any, test: Any) -> Any:
        from .journal import Journal, tested_modules

        journal = Journal.claim("unittest")
        if not journal:
            return plain_run(runner, test)
        observer = Observer(journal)
        make_result = runner._makeResult
        runner._makeResult = lambda: observer.attach(make_result())
        try:
            result = plain_run(runner, test)
            observer.end(result)
            journal.imported = tested_modules()
            return result
        finally:
            del runner._makeResult
            journal.release()

    runner_class.run = run


class Observer:
    """Its event methods have unittest's names."""

    # ruff: noqa: N802

    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._running: dict[int, dict[str, Any]] = {}
        self._started: dict[int, float] = {}
        self._any_failed = False
        self._any_ran = False

    def attach(self, result: Any) -> Any:
        for event in EVENTS:
            if hasattr(result, event):
                setattr(result, event, _both(getattr(self, event), getattr(result, event)))
        return result

    def end(self, result: Any) -> None:
        stopped = bool(result.shouldStop)
        self._journal.add(
            "end",
            incomplete="unittest was stopped" if stopped and not self._any_failed else "",
            found_no_tests=not self._any_ran,
            stopped_early=stopped and self._any_failed,
        )

    def startTest(self, test: Any) -> None:
        if COVERAGE in os.environ:
            from .tracing import resume

            resume()
        self._started[id(test)] = perf_counter()

    def stopTest(self, test: Any) -> None:
        started = self._started.pop(id(test), perf_counter())
        outcome = self._running.pop(id(test), None)
        if outcome:
            self._any_ran = True
            self._journal.add("test", duration=perf_counter() - started, **_place(test), **outcome)

    def addSuccess(self, test: Any) -> None:
        self._running.setdefault(id(test), {"status": "passed"})

    def addFailure(self, test: Any, error: Any) -> None:
        from .journal import describe

        self._any_failed = True
        if type(test).__name__ == "_FailedTest":
            self._journal.add("error", **_import_failure(test))
        elif type(test).__name__ == "_ErrorHolder":  # a class's or a module's set-up
            self._journal.add("error", **describe(error[1], error[2]))
        elif self._running.get(id(test), {}).get("status") != "failed":
            self._running[id(test)] = {"status": "failed", **describe(error[1], error[2])}

    addError = addFailure  # noqa: N815

    def addSkip(self, test: Any, reason: str) -> None:
        outcome = {"status": "skipped", "message": str(reason)}
        if type(test).__name__ == "_ErrorHolder":
            self._journal.add("test", name=test.id(), **outcome)
        else:  # of a subtest, it stands only while no other subtest has run
            self._running.setdefault(id(getattr(test, "test_case", test)), outcome)

    def addExpectedFailure(self, test: Any, error: Any) -> None:
        self._running.setdefault(id(test), {"status": "skipped", "message": "expected to fail"})

    def addUnexpectedSuccess(self, test: Any) -> None:
        self._any_failed = True
        self._running[id(test)] = {"status": "failed", "message": "unexpected success"}

    def addSubTest(self, test: Any, subtest: Any, error: Any) -> None:
        if error:
            self.addFailure(test, error)
        elif self._running.get(id(test), {}).get("status") != "failed":
            self._running[id(test)] = {"status": "passed"}


def _both(ours: Callable[..., None], theirs: Callable[..., Any]) -> Callable[..., Any]:
    def call(*args: Any, **kwargs: Any) -> Any:
        ours(*args, *kwargs.values())  # first, because unittest trims the traceback
        return theirs(*args, **kwargs)

    return call


def _place(test: Any) -> dict[str, Any]:
    import inspect

    from .journal import file_of

    kind = type(test)
    name = getattr(test, "_testMethodName", "runTest")
    if kind.__module__ in ("doctest", "unittest.case", "unittest.loader"):  # made, not written
        doctest = getattr(test, "_dt_test", None)
        made_name = name if kind.__name__ == "ModuleSkipped" else test.id()
        return {"name": made_name, "file": getattr(doctest, "filename", None)}
    file = file_of(kind.__module__)
    method = inspect.unwrap(getattr(kind, name, kind))
    code = getattr(method, "__code__", None)
    is_here = code and getattr(method, "__module__", None) == kind.__module__
    return {
        "file": file,
        "groups": [part for part in kind.__qualname__.split(".") if part != "<locals>"],
        "name": name,
        "line": code.co_firstlineno if code and is_here else None,
    }


def _import_failure(test: Any) -> dict[str, Any]:
    """The loader keeps only the text of the traceback."""
    import re

    text = str(test._exception)
    trace = [(file, int(line)) for file, line in re.findall(r'File "(.+)", line (\d+)', text)]
    after_frames = re.findall(r"^ .*\n(\S.*)", text, re.M)
    tail = test._testMethodName.replace(".", "/")
    files = (file for file, _ in trace if file.endswith((f"/{tail}.py", f"/{tail}/__init__.py")))
    return {
        "message": after_frames[-1] if after_frames else text,
        "file": next(files, None),
        "trace": trace[::-1],
    }

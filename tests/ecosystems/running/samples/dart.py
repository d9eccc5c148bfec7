"""package:test cannot be installed offline, so a script stands in for it, by its protocol."""

import json

from tests.support.suites import Sample

RUNNER = "dart"
TOOLCHAIN = ()

STAND_IN = """#!/bin/sh
for word; do
  case $word in --file-reporter=json:*) cp events.jsonl "${word#*json:}" ;; esac
done
exit "$(cat status)"
"""
FILE = "test/prices_test.dart"
DART_TEST = "chmod +x sdk/dart && ./sdk/dart test"
OPENING = [
    {"type": "start", "protocolVersion": "0.1.1", "runnerVersion": None, "pid": 1},
    {"type": "suite", "suite": {"id": 0, "platform": "vm", "path": FILE}},
    {"type": "allSuites", "count": 1},
    {"type": "group", "group": {"id": 1, "suiteID": 0, "parentID": None, "name": ""}},
    {"type": "group", "group": {"id": 2, "suiteID": 0, "parentID": 1, "name": "Prices"}},
]


def start(number, name, groups=(1, 2)):
    test = {"id": number, "name": name, "suiteID": 0, "groupIDs": groups, "line": number}
    return {"type": "testStart", "test": test, "time": 100}


def done(number, result="success", **flags):
    flags = {"hidden": False, "skipped": False} | flags
    return {"type": "testDone", "testID": number, "result": result, "time": 350, **flags}


def error(number, text):
    trace = f"package:matcher  expect\n{FILE} 9:5  main.<fn>\n"
    return {"type": "error", "testID": number, "error": text, "stackTrace": trace}


def skipped(number, why):
    message = {"type": "print", "testID": number, "messageType": "skip", "message": f"Skip: {why}"}
    return [start(number, "Prices waits"), message, done(number, skipped=True)]


def end(success):
    return {"type": "done", "success": success}


def project(*events, status=0):
    lines = "".join(json.dumps(event) + "\n" for event in (*OPENING, *events))
    return {"sdk/dart": STAND_IN, FILE: "", "events.jsonl": lines, "status": str(status)}


LOADING = start(3, f"loading {FILE}", groups=())
LOADS = [LOADING, done(3, hidden=True)]
PASSES = [start(4, "Prices are doubled"), done(4)]
RETRY = {"type": "print", "testID": 4, "message": "Retry: Prices are doubled"}

SAMPLES = {
    "passing": Sample(
        DART_TEST,
        project(*LOADS, start(5, "Prices (setUpAll)"), done(5, hidden=True), *PASSES, end(True)),
        counts=(1, 0, 0),
        tests={f"{FILE}::Prices::are doubled": {"groups": ("Prices",), "duration": 0.25}},
    ),
    "failing": Sample(
        f"{DART_TEST} --file-reporter=json:own.json || true",
        project(*LOADS, *PASSES, error(4, "Bad state: too late\nmore"), end(False), status=1),
        ("test_failed",),
        says="are doubled -- Bad state: too late",
        frame=(FILE, 9),
    ),
    "all_skipped": Sample(
        DART_TEST, project(*LOADS, *skipped(4, "later"), end(True)), ("no_tests_ran",)
    ),
    "load_error": Sample(
        DART_TEST,
        project(LOADING, error(3, "Failed to load"), done(3, "error"), end(False), status=1),
        ("command_failed",),
        counts=(0, 0, 0),
        says=f"{FILE} -- Failed to load",
    ),
    "early_exit": Sample(DART_TEST, project(*LOADS, *PASSES), ("run_incomplete",)),
    "closed_early": Sample(DART_TEST, project(*LOADS, *PASSES, end(None)), ("run_incomplete",)),
    "no_tests": Sample(DART_TEST, project(*LOADS, end(False), status=79), ("no_tests_ran",)),
    "solo": Sample(
        DART_TEST,
        project(*LOADS, *PASSES, *skipped(5, 'does not have "solo"'), end(True)),
        ("focus_left",),
    ),
    "retry": Sample(
        DART_TEST,
        project(*LOADS, PASSES[0], error(4, "once"), RETRY, done(4), end(True)),
        tests={f"{FILE}::Prices::are doubled": {"flaky": True}},
    ),
}

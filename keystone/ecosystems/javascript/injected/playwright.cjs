// Playwright adds the reporter that PW_TEST_REPORTER names to the project's own.
"use strict";

const { Journal, describe } = require("./journal.cjs");

const RUNS_NO_TESTS = /^(?:--list|--ui|merge-reports|test-server)$/;
const STATUSES = { expected: "passed", flaky: "passed", unexpected: "failed", skipped: "skipped" };

module.exports = class Reporter {
  constructor() {
    const onlyLooks = process.argv.some((word) => RUNS_NO_TESTS.test(word));
    this.journal = onlyLooks ? null : Journal.claim("playwright");
    this.tests = [];
  }

  printsToStdio() {
    return false;
  }

  onBegin(_, suite) {
    if (!this.journal) return;
    this.journal.state = "running";
    this.tests = suite.allTests();
  }

  onError(error) {
    if (!this.journal) return;
    const fields = { file: error.location && error.location.file, ...failure(error) };
    if (/No tests found/.test(fields.message)) this.journal.empty(fields);
    else if (!/^Testing stopped early/.test(fields.message)) this.journal.error(fields);
  }

  onEnd({ status }) {
    if (!this.journal) return;
    const finished = this.tests.filter(isFinished);
    for (const test of finished) this.journal.test(result(test));
    for (const { location } of new Set(this.tests.flatMap(focusedAround))) {
      this.journal.add("focus", { file: location.file, line: location.line });
    }
    this.journal.conclude(status === "interrupted" || finished.length < this.tests.length);
  }
};

/** Playwright also calls a test skipped that it never reached, or that it interrupted. */
function isFinished(test) {
  return test.outcome() !== "skipped" || test.expectedStatus === "skipped";
}

function focusedAround(node) {
  return node ? [...(node._only ? [node] : []), ...focusedAround(node.parent)] : [];
}

function result(test) {
  const [, project, , ...titles] = test.titlePath();
  const last = test.results[test.results.length - 1] || {};
  const failedAsPlanned = test.expectedStatus === "failed" && test.outcome() !== "unexpected";
  const status = failedAsPlanned ? "skipped" : STATUSES[test.outcome()];
  return {
    file: test.location.file,
    line: test.location.line,
    groups: titles.slice(0, -1),
    name: test.title,
    parameter: project ? `[${project}]` : "",
    status,
    retried: test.outcome() === "flaky",
    duration: (last.duration || 0) / 1000,
    ...(status === "failed" ? failure(last.error || { message: "expected to fail, but passed" }) : {}),
  };
}

/** An error reaches a reporter as plain data, whose message starts with the error's name. */
function failure({ message, value, stack }) {
  return describe({ message: message || value, stack });
}

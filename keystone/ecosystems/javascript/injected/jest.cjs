// Adds a reporter to the configuration that jest has read, beside the project's own reporters.
"use strict";

const { realpathSync } = require("fs");
const path = require("path");
const { Journal, describe } = require("./journal.cjs");

const STATUSES = { passed: "passed", failed: "failed" };
const EMPTY = /Your test suite must contain at least one test/;

let journal = null;
let coverageIsOurs = false;

class Reporter {
  onRunStart() {
    journal.state = "running";
  }

  onTestResult(_, result) {
    const file = result.testFilePath;
    if (result.testExecError) {
      const error = { file, ...loadError(result) };
      if (EMPTY.test(error.message)) journal.empty(error);
      else journal.error(error);
    }
    for (const test of result.testResults) {
      const status = test.failing && test.status === "passed" ? "skipped" : STATUSES[test.status];
      journal.test({
        file,
        groups: test.ancestorTitles,
        name: test.title,
        status: status || "skipped",
        line: test.location ? test.location.line : null,
        duration: (test.duration || 0) / 1000,
        retried: test.invocations > 1,
        ...(status === "failed" ? describe(test.failureMessages[0]) : {}),
      });
    }
  }

  onRunComplete(_, all) {
    const done = all.numPassedTestSuites + all.numFailedTestSuites + all.numPendingTestSuites;
    journal.conclude(all.wasInterrupted || done < all.numTotalTestSuites);
  }

  getLastError() {}
}

/** For a syntax error, jest's message opens with pages of advice. */
function loadError({ testExecError: error }) {
  const text = `${error.message || ""}\n${error.stack || ""}`;
  const syntax = /SyntaxError: .*/.exec(text);
  return { ...describe(error), ...(syntax ? { message: describe(syntax[0]).message } : {}) };
}

function watchConfig(jestConfig) {
  const read = jestConfig.readConfigs;
  jestConfig.readConfigs = async function (argv) {
    const onlyAsks = argv && (argv.listTests || argv.showConfig || argv.clearCache);
    journal = onlyAsks ? null : Journal.claim("jest");
    const found = await read.apply(this, arguments);
    return journal ? { ...found, ...withReporter(found) } : found;
  };
}

function withReporter({ globalConfig, configs }) {
  const ours = [path.join(__dirname, "jest-reporter.cjs"), {}];
  return {
    globalConfig: Object.freeze({
      ...globalConfig,
      ...(journal.lcovFile ? coverageSettings(globalConfig) : {}),
      reporters: [...(globalConfig.reporters || [["default", {}]]), ours],
    }),
    configs: configs.map((config) => Object.freeze({ ...config, testLocationInResults: true })),
  };
}

function coverageSettings({ collectCoverage, coverageDirectory, coverageReporters }) {
  const projectRoot = realpathSync(process.env.KEYSTONE_RUN_ROOT);
  coverageIsOurs = !collectCoverage;
  if (collectCoverage) {
    const file = path.relative(coverageDirectory, journal.lcovFile);
    return { coverageReporters: [...coverageReporters, ["lcovonly", { file, projectRoot }]] };
  }
  return {
    collectCoverage: true,
    coverageProvider: "v8", // Babel's rewrites the code under test
    coverageThreshold: undefined,
    coverageDirectory: path.dirname(journal.lcovFile),
    coverageReporters: [["lcovonly", { projectRoot }]],
  };
}

/** With no test file, jest exits before it tells any reporter. */
function watchSearch({ SearchSource }) {
  const search = SearchSource && SearchSource.prototype.getTestPaths;
  if (!search) return;
  let files = 0;
  SearchSource.prototype.getTestPaths = async function () {
    const found = await search.apply(this, arguments);
    files += found.tests.length;
    if (journal && !files) journal.finish({ found_no_tests: true });
    else if (journal) Object.assign(journal, { state: "loading", ending: {} });
    return found;
  };
}

/** It throws when a test has deleted a module that it loaded, and that must not fail the run. */
function guardCoverage({ CoverageReporter }) {
  const report = CoverageReporter.prototype.onRunComplete;
  CoverageReporter.prototype.onRunComplete = async function () {
    try {
      await report.apply(this, arguments);
    } catch (error) {
      if (!coverageIsOurs) throw error;
      journal.explainNoCoverage(describe(error).message);
    }
  };
}

module.exports = { Reporter, guardCoverage, watchConfig, watchSearch };

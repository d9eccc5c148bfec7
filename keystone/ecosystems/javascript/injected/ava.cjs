// Listens to the events of AVA's main process, beside whichever reporter the project chose.
"use strict";

const { existsSync, realpathSync } = require("fs");
const path = require("path");
const { pathToFileURL } = require("url");
const { Journal, describe } = require("./journal.cjs");

const FAULTS = /^(?:hook-failed|internal-error|shared-worker-error|uncaught-exception|unhandled-rejection)$/;

function watch() {
  const folder = path.dirname(realpathSync(process.argv[1]));
  const file = ["lib", "../lib"].map((lib) => path.join(folder, lib, "run-status.js")).find(existsSync);
  if (file) import(pathToFileURL(file)).then(listen, () => {});
}

function listen({ default: RunStatus }) {
  const plain = RunStatus.prototype.emitStateChange;
  const isRun = !process.argv.some((word) => /^(?:--help|--version|reset-cache)$/.test(word));
  const journal = plain && isRun && Journal.claim("ava");
  if (!journal) return;
  let cutShort = false;
  RunStatus.prototype.emitStateChange = function (event) {
    const result = plain.apply(this, arguments);
    journal.state = "running";
    record(journal, event);
    cutShort ||= /^(?:process-exit|timeout|interrupt|worker-failed)$/.test(event.type);
    return result;
  };
  // Every version asks this once, when its run is over.
  const suggest = RunStatus.prototype.suggestExitCode;
  RunStatus.prototype.suggestExitCode = function () {
    journal.conclude(cutShort || this.stats.remainingTests > 0);
    return suggest.apply(this, arguments);
  };
}

function record(journal, event) {
  const test = { file: event.testFile, name: event.title, duration: (event.duration || 0) / 1000 };
  if (event.type === "test-failed") {
    journal.test({ ...test, status: "failed", ...explain(event.err) });
  } else if (event.type === "test-passed") {
    journal.test({ ...test, status: event.knownFailing ? "skipped" : "passed" });
  } else if (event.type === "selected-test" && (event.skip || event.todo)) {
    journal.test({ ...test, status: "skipped" });
  } else if (FAULTS.test(event.type)) {
    journal.error({ file: event.testFile, ...explain(event.err) });
  }
}

/** A failed assertion has no message of its own: its details say what differed. */
function explain(error = {}) {
  const details = (error.formattedDetails || error.values || []).map((x) => `${x.label} ${x.formatted}`);
  const message = [error.message, ...details].join(" ").replace(/\s+/g, " ");
  return describe({ name: error.name, message, stack: error.stack });
}

module.exports = { watch };

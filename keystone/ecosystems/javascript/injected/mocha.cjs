// Listens to mocha's runner, beside whichever reporter the project chose.
"use strict";

const { Journal, describe, framesIn } = require("./journal.cjs");
const { measure } = require("./v8-coverage.cjs");

const lines = new WeakMap();
let journal = null;

function watch(Mocha) {
  if (!Mocha.Runner || !Mocha.Suite) return;
  const loadFilesAsync = Mocha.prototype.loadFilesAsync;
  Mocha.prototype.loadFilesAsync = async function () {
    const isOutermost = claim() && journal.state === "loading";
    try {
      return await loadFilesAsync.apply(this, arguments);
    } catch (error) {
      if (isOutermost) journal.error(describe(error));
      throw error;
    }
  };
  before(Mocha.prototype, "loadFiles", claim);
  before(Mocha.Suite.prototype, "addTest", noteLine);
  // A parallel runner has a `run` of its own, but inherits `runAsync`, which came with it.
  before(Mocha.Runner.prototype, Mocha.Runner.prototype.runAsync ? "runAsync" : "run", listen);
}

function before(owner, name, action) {
  const plain = owner[name];
  owner[name] = function (...args) {
    action.apply(this, args);
    return plain.apply(this, args);
  };
}

function claim() {
  if (!journal && (journal = Journal.claim("mocha"))) measure(journal);
  return journal;
}

function noteLine(test) {
  const frame = framesIn(String(new Error().stack)).find(([file]) => file === test.file);
  if (frame) lines.set(test, frame[1]);
}

function listen() {
  if (!claim() || journal.state === "running") return; // a test is running mocha itself
  journal.state = "running";
  const runner = this;
  const isDry = runner._opts && runner._opts.dryRun;
  const focused = focusedIn(runner.suite);
  const written = runner.suite.total();
  let expected = 0;
  let seen = 0;
  const record = (test, status, details) => {
    seen += 1;
    journal.test({ ...place(test), status, duration: (test.duration || 0) / 1000, ...details });
  };
  runner.on("start", () => {
    expected = runner.grepTotal(runner.suite);
    if (runner.suite.total() === written) return;
    for (const each of focused) journal.add("focus", { file: each.file, line: lines.get(each) });
  });
  runner.on("pass", (test) => record(test, isDry ? "skipped" : "passed", retries(test)));
  runner.on("pending", (test) => record(test, "skipped"));
  runner.on("fail", (what, error) => {
    if (what.type === "test") record(what, "failed", describe(error));
    else journal.error({ file: what.file, ...describe(error) });
  });
  runner.on("end", () => journal.conclude(seen < expected));
}

function retries(test) {
  return { retried: Boolean(test.currentRetry && test.currentRetry()) };
}

function focusedIn(suite) {
  return [...suite._onlyTests, ...suite._onlySuites, ...suite.suites.flatMap(focusedIn)];
}

function place(test) {
  return {
    file: test.file,
    groups: test.titlePath().slice(0, -1).map(String),
    name: String(test.title),
    line: lines.get(test),
  };
}

module.exports = { watch };

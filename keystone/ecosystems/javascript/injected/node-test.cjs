// Listens to node:test inside each process that runs tests.
//
// A reporter flag will not do: it clashes with the project's own, and the parent process counts
// a file that exits half way as a test that passed.
"use strict";

const FILE_RUNNER = /node:internal\/(?:test_runner\/runner|main\/test_runner)/;

let journal = null;
let describe = null;

function watch() {
  if (process.env.NODE_TEST_CONTEXT) claim();
  // node:test says in no public way that it has started, but its first act is to add this listener.
  process.on("newListener", function onListener(event) {
    if (event !== "uncaughtException") return;
    const stack = stackHere();
    if (!stack.includes("node:internal/test_runner/harness")) return;
    process.removeListener("newListener", onListener);
    const inOneProcess = /test-isolation[= ]none/.test(process.execArgv.join(" "));
    if ((inOneProcess || !FILE_RUNNER.test(stack)) && claim()) findRoot(inOneProcess);
  });
}

function stackHere() {
  const limit = Error.stackTraceLimit;
  Error.stackTraceLimit = 20;
  const stack = String(new Error().stack);
  Error.stackTraceLimit = limit;
  return stack;
}

function claim() {
  if (journal) return journal;
  const shared = require("./journal.cjs");
  describe = shared.describe;
  journal = shared.Journal.claim("node:test");
  if (!journal) return null;
  require("./v8-coverage.cjs").measure(journal);
  process.on("uncaughtExceptionMonitor", (error) => {
    if (journal.state === "loading") journal.error({ file: process.argv[1], ...describe(error) });
  });
  process.on("beforeExit", () => journal.state === "loading" && journal.finish());
  return journal;
}

/** Tests are async resources, and each holds the stream that its run reports to. */
function findRoot(inOneProcess) {
  const hook = require("async_hooks").createHook({
    init(_id, type, _trigger, test) {
      if (type !== "Test" || test.constructor.name === "TestHook") return;
      hook.disable();
      journal.state = "running";
      queueMicrotask(() => listen(test.reporter, inOneProcess));
    },
  });
  hook.enable();
}

function listen(stream, inOneProcess) {
  const { pathOf } = require("./journal.cjs");
  const names = [];
  const record = (test, status) => {
    const { type, error, duration_ms: milliseconds = 0 } = test.details;
    const definedIn = test.file && pathOf(test.file);
    const file = inOneProcess ? definedIn : process.argv[1] || definedIn;
    const excuse = test.skip || test.todo;
    const failure = status === "failed" && !excuse ? describe(error.cause || error) : null;
    if (type === "suite" || test.name === file) {
      if (failure && error.failureType !== "subtestsFailed") journal.error({ file, ...failure });
      return;
    }
    journal.test({
      file,
      groups: names.slice(0, test.nesting),
      name: String(test.name),
      status: excuse || (test.expectFailure && !failure) ? "skipped" : status,
      line: definedIn === file ? test.line : null,
      duration: milliseconds / 1000,
      ...(failure || { message: typeof excuse === "string" ? excuse : "" }),
    });
  };
  stream.on("test:start", (test) => (names[test.nesting] = String(test.name)));
  stream.on("test:pass", (test) => record(test, "passed"));
  stream.on("test:fail", (test) => record(test, "failed"));
  stream.on("test:plan", (plan) => plan.nesting === 0 && journal.finish());
}

module.exports = { watch };

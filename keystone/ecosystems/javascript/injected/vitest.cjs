// Adds a reporter to those that vitest starts.
"use strict";

const { createRequire } = require("module");
const path = require("path");
const { pathToFileURL } = require("url");
const { readdirSync, readFileSync, realpathSync } = require("fs");
const { Journal, describe } = require("./journal.cjs");

const RUNS_NO_TESTS =
  /^(?:list|bench|init|complete|-h|--help|-v|--version|--list-?tags|--clear-?cache)$/i;
// Not a file, which vite would put through the project's plugins, or refuse as outside its root.
const OURS = "data:text/javascript,export default globalThis[Symbol.for('keystone')]";
const ON_CONSOLE = /^(?:default|basic|verbose|dot|tree|agent|minimal)$/;
const EMPTY = /^No test (?:suite found in file|found in suite)/;

let journal = null;
let replacesReporters = false;

function watch() {
  const words = process.argv.slice(2);
  if (RUNS_NO_TESTS.test(words[0] || "") || words.includes("--help")) return;
  journal = Journal.claim("vitest");
  if (!journal) return;
  const flags = words.includes("--run") ? [] : ["--run"]; // before version 3 it would watch for ever
  if (!joinReporters()) flags.push(...reporterFlags(words));
  const end = process.argv.indexOf("--");
  process.argv.splice(end < 0 ? process.argv.length : end, 0, ...flags);
}

/** A flag would replace the config's reporters, so we join them as vitest starts them. */
function joinReporters() {
  const core = coreModule();
  if (!core) return false;
  setImmediate(async () => {
    const { prototype } = (await import(pathToFileURL(core.file)))[core.name];
    const report = prototype.report;
    prototype.report = function (event) {
      if (event === "onInit") {
        prototype.report = report;
        this.reporters.push(new Reporter());
      }
      return report.apply(this, arguments);
    };
  });
  return true;
}

/** Where the class `Vitest` is exported. It is from version 3, but only to vitest's own files. */
function coreModule() {
  try {
    const folder = path.join(path.dirname(fromVitest().resolve("vitest/package.json")), "dist/chunks");
    for (const name of readdirSync(folder).filter((each) => /^cli-api\..*js$/.test(each))) {
      const file = path.join(folder, name);
      const exported = /^export \{.* Vitest as (\w+)/m.exec(readFileSync(file, "utf8"));
      if (exported) return { file, name: exported[1] };
    }
  } catch {
    // Another layout, for which flags will do.
  }
  return null;
}

function reporterFlags(words) {
  globalThis[Symbol.for("keystone")] = Reporter;
  replacesReporters = !words.some((word) => word.startsWith("--reporter"));
  return (replacesReporters ? ["default", OURS] : [OURS]).map((name) => `--reporter=${name}`);
}

class Reporter {
  async onInit(vitest) {
    noticeNoTests(vitest.logger);
    for (const project of vitest.projects) project.config.includeTaskLocation = true;
    if (replacesReporters) await restoreReporters(vitest);
    if (journal.lcovFile && !vitest.config.coverage.enabled) await enableCoverage(vitest);
  }

  /** From vitest 3. */
  onTestRunEnd(modules, errors, reason) {
    this.record(modules.map((module) => module.task), errors, reason === "interrupted");
  }

  /** Until vitest 3. */
  onFinished(files = [], errors = [], coverage) {
    if (journal.state !== "finished") this.record(files, errors, false);
    if (coverage) this.onCoverage(coverage);
  }

  onCoverage(map) {
    if (!journal.lcovFile || !map || !map.files) return;
    const hits = (file) => map.fileCoverageFor(file).getLineCoverage();
    journal.saveCoverage(map.files().map((file) => [file, hits(file)]));
  }

  record(files, errors, interrupted) {
    const unfinished = files.flatMap((file) => recordSuite(file, file.filepath, [])).length;
    for (const error of errors) journal.error(failure(error));
    journal.conclude(interrupted || unfinished > 0);
  }
}

/** Returns the tests that have no outcome. */
function recordSuite(suite, file, groups) {
  for (const error of (suite.result && suite.result.errors) || []) {
    if (EMPTY.test(error.message)) journal.empty({ file, ...failure(error) });
    else journal.error({ file, ...failure(error) });
  }
  return suite.tasks.flatMap((task) =>
    task.type === "suite"
      ? recordSuite(task, file, [...groups, task.name])
      : recordTest(task, file, groups),
  );
}

function recordTest(test, file, groups) {
  const { state = test.mode, duration = 0, errors = [], note = "", retryCount } = test.result || {};
  const passed = test.fails ? "skipped" : "passed";
  const status = { pass: passed, fail: "failed", skip: "skipped", todo: "skipped" }[state];
  if (!status) return [test];
  journal.test({
    file,
    groups,
    name: test.name,
    status,
    line: test.location ? test.location.line : null,
    duration: duration / 1000,
    retried: retryCount > 0,
    ...(status === "failed" ? failure(errors[0]) : { message: note }),
  });
  return [];
}

/** Before version 3, vitest tells no reporter that it found no test file. */
function noticeNoTests(logger) {
  const print = logger.printNoTestFound;
  logger.printNoTestFound = function () {
    journal.finish({ found_no_tests: true });
    return print.apply(this, arguments);
  };
}

function failure(error) {
  const mapped = ((error && error.stacks) || []).map(({ file, line }) => [file, line]);
  return { ...describe(error), ...(mapped.length ? { trace: mapped } : {}) };
}

/** A flag replaces the config's reporters, and something may need the files that they write. */
async function restoreReporters(vitest) {
  const config = (vitest.vite || vitest.server).config.test || {};
  for (const entry of [config.reporters || []].flat()) {
    const [name, options = {}] = [entry].flat();
    if (name === OURS || ON_CONSOLE.test(name)) continue;
    try {
      const reporter = typeof name === "string" ? new (await load(vitest, name))(options) : name;
      if (reporter.onInit) await reporter.onInit(vitest);
      vitest.reporters.push(reporter);
    } catch {
      // One that only vitest itself knows how to load, such as `html`.
    }
  }
}

async function load(vitest, name) {
  const { ReportersMap } = await import(pathToFileURL(fromVitest().resolve("vitest/reporters")));
  if (ReportersMap[name]) return ReportersMap[name];
  const id = name.startsWith(".") ? path.resolve(vitest.config.root, name) : name;
  return (await (vitest.import ? vitest.import(id) : vitest.runner.executeId(id))).default;
}

/** Not by flags: those would wake the config's thresholds, and fail without the provider. */
async function enableCoverage(vitest) {
  const major = (name) => fromVitest()(`${name}/package.json`).version.split(".")[0];
  const settings = vitest.config.coverage;
  try {
    if (major("@vitest/coverage-v8") !== major("vitest")) throw new Error("another version");
    Object.assign(settings, {
      enabled: true,
      provider: "v8",
      thresholds: undefined,
      reporter: [],
      reportOnFailure: true,
      reportsDirectory: path.join(path.dirname(journal.lcovFile), "work"),
    });
    // Version 3 remembers that it had no provider.
    if (Object.hasOwn(vitest, "coverageProvider")) vitest.coverageProvider = undefined;
    await vitest.initCoverageProvider();
    const provider = vitest.coverageProvider;
    await provider.clean(true);
    for (const step of ["generateCoverage", "reportCoverage"]) {
      const plain = provider[step].bind(provider);
      provider[step] = (...args) => plain(...args).catch(() => undefined);
    }
  } catch {
    settings.enabled = false;
    journal.explainNoCoverage("vitest needs a matching @vitest/coverage-v8 in the project");
  }
}

function fromVitest() {
  return createRequire(realpathSync(process.argv[1]));
}

module.exports = { watch };

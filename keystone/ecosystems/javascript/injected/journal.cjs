// Writes the journal that keystone/ecosystems/running/journal.py reads.
"use strict";

const { mkdirSync, openSync, writeFileSync, writeSync } = require("fs"); // tests may mock these
const path = require("path");
const { fileURLToPath } = require("url");

const MAX_TEXT = 20000;
const MAX_MESSAGE = 2000;
const COVERAGE = process.env.KEYSTONE_RUN_COVERAGE;
const COLOUR = /\u001b\[[\d;]*m/g;
const FRAME = /^\s*at (?:.*? \(|async )?(.*?):(\d+):\d+\)?(?: \{)?$/;
const LONE_SURROGATE = /[\ud800-\udbff](?![\udc00-\udfff])|(?<![\ud800-\udbff])[\udc00-\udfff]/g;

let current = null;

class Journal {
  /** This process's journal. There is none inside another runner's test. */
  static claim(runner) {
    const folder = process.env.KEYSTONE_RUN_JOURNALS;
    if (folder) restoreEnvironment(process.env);
    try {
      if (folder) current = new Journal(runner, folder);
    } catch {
      // The folder is out of reach, as under node's --permission.
    }
    return current && current.runner === runner ? current : null;
  }

  constructor(runner, folder) {
    this.runner = runner;
    this.name = `${Date.now()}000000-${process.pid}`;
    this.file = openSync(path.join(folder, `${this.name}.${runner}.jsonl`), "a");
    this.state = "loading"; // then "running", then "finished"
    this.anyFailed = false;
    this.anyTests = false;
    this.emptyFiles = [];
    this.isWhole = true;
    this.ending = {};
    process.on("exit", (code) => this.close(code));
  }

  test(fields) {
    this.anyTests = true;
    if (fields.status === "failed") this.anyFailed = true;
    this.add("test", fields);
  }

  error(fields) {
    this.anyFailed = true;
    this.add("error", fields);
  }

  /** The runner's complaint about a file or group with no test. Alone, it means that none ran. */
  empty(fields) {
    this.emptyFiles.push(fields);
  }

  /** Ends a run whose every test has been recorded, or which was `cutShort`. */
  conclude(cutShort) {
    if (this.anyTests || cutShort) for (const fields of this.emptyFiles) this.error(fields);
    this.finish({
      incomplete: cutShort && !this.anyFailed ? `${this.runner} did not run every test` : "",
      stopped_early: cutShort && this.anyFailed,
      found_no_tests: !this.anyTests && !this.anyFailed,
    });
  }

  finish(ending) {
    this.state = "finished";
    this.ending = ending || {};
  }

  add(event, fields) {
    const clean = (_, value) =>
      typeof value === "string" ? value.replace(LONE_SURROGATE, "\ufffd") : value;
    try {
      if (this.isWhole) writeSync(this.file, JSON.stringify({ event, ...fields }, clean) + "\n");
    } catch {
      this.isWhole = false; // a full disk: the journal gets no end, which says enough
    }
  }

  /** A later command may hide this exit code, so one that nothing explains is an error too. */
  close(code) {
    const failedToLoad = this.state === "loading" && Number(code) !== 0;
    if (this.state !== "finished" && !failedToLoad) return;
    if (Number(code) && !this.anyFailed && !this.ending.found_no_tests) this.error({ message: "" });
    this.add("end", this.ending);
  }

  /** Where this process's LCOV file goes, or nothing when coverage is off. */
  get lcovFile() {
    return COVERAGE && path.join(COVERAGE, `${this.name}.${this.runner}`, "lcov.info");
  }

  /** `files` maps each path to an object of hits by line. */
  saveCoverage(files) {
    const records = [...files].map(([file, hits]) => {
      const lines = Object.entries(hits).map(([line, count]) => `DA:${line},${count}\n`);
      return `SF:${file}\n${lines.join("")}end_of_record\n`;
    });
    save(this.lcovFile, records.join(""));
  }

  explainNoCoverage(reason) {
    save(path.join(path.dirname(this.lcovFile), "unavailable.txt"), reason);
  }
}

/** Tests see the variables that they would have seen without us. */
function restoreEnvironment(env) {
  for (const line of (env.KEYSTONE_RUN_ADDED || "").split("\n").filter(Boolean)) {
    const [, name, between, entry] = /^(\w+)\|(.)\|(.*)/.exec(line);
    const ours = between + entry + between;
    let value = between + (env[name] || "") + between;
    while (value.includes(ours)) value = value.replace(ours, between);
    if (value.slice(1, -1)) env[name] = value.slice(1, -1);
    else delete env[name];
  }
  delete env.KEYSTONE_RUN_JOURNALS;
  delete env.KEYSTONE_RUN_ADDED;
}

function save(file, text) {
  try {
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(file, text);
  } catch {
    // Coverage is informational: its failure must not show in the run.
  }
}

/** The `message` and `trace` of whatever was thrown, or of the text of a stack. */
function describe(error) {
  const isObject = typeof error === "object" && error !== null;
  const parts = isObject ? [error.name, error.message || error.code] : [error];
  const own = headline(parts.filter(Boolean).map(String).join(": ") || "failed");
  const stack = String((isObject ? error.stack : error) || "").replace(COLOUR, "");
  const cause = isObject ? causeOf(error) : (/(?:\nCause|\[cause\]):\s+(.+)/.exec(stack) || [])[1];
  const reason = headline(String(cause || ""));
  const message = own.includes(reason) ? own : `${own} (${reason})`;
  return { message: message.slice(0, MAX_MESSAGE), trace: framesIn(stack) };
}

function causeOf({ cause }) {
  return cause && (cause.message || cause.code);
}

/** The first line, with the values that an assertion library puts on the lines below. */
function headline(text) {
  const lines = text.slice(0, MAX_TEXT).replace(COLOUR, "").split("\n");
  const [first = "", ...rest] = lines.map((line) => line.trim()).filter(Boolean);
  const values = rest.filter((line) => /^(?:Expected|Received)\b[\w ]*:/.test(line)).slice(0, 2);
  if (values.length) return `${first} (${values.join(", ")})`;
  return first.endsWith(":") && rest.length ? `${first} ${rest[0]}` : first;
}

function framesIn(stack) {
  const found = stack.slice(-MAX_TEXT).split("\n").map((line) => FRAME.exec(line.slice(0, 1000)));
  return found.filter(Boolean).map(([, file, line]) => [path.resolve(pathOf(file)), Number(line)]);
}

function pathOf(name) {
  try {
    return name.startsWith("file:") ? fileURLToPath(name) : name;
  } catch {
    return name;
  }
}

module.exports = { Journal, describe, framesIn, pathOf };

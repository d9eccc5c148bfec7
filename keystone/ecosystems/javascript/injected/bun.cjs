// Bun loads this first, through BUN_OPTIONS. Every `bun test` writes its report to the same file,
// so each start is noted here, and what the one before it wrote is moved out of the way.
"use strict";

const fs = require("fs");
const path = require("path");

const SHARED_FILES = ["junit.xml", "lcov.info"];

function noteStart(folder) {
  const words = commandLine();
  const pid = words.includes("--test-worker") ? process.ppid : process.pid;
  const starts = fs.readdirSync(folder).filter((name) => /^\d+-\d+$/.test(name)).sort();
  const pidOf = (name) => Number(name.split("-")[1]);
  let name = starts.find((start) => pidOf(start) === pid);
  if (!name) {
    if (starts.some((start) => isAncestor(pidOf(start)))) return null; // a test started us
    if (starts.length) setAside(folder, starts[starts.length - 1]);
    name = `${Date.now()}-${pid}`;
    fs.mkdirSync(path.join(folder, name));
  }
  const start = { folder: process.cwd(), report: ownReport(words) };
  const save = (finished) =>
    fs.writeFileSync(path.join(folder, name, "start.json"), JSON.stringify({ ...start, finished }));
  save(false);
  return () => save(true);
}

function setAside(folder, start) {
  for (const file of SHARED_FILES.filter((file) => fs.existsSync(path.join(folder, file)))) {
    fs.renameSync(path.join(folder, file), path.join(folder, start, file));
  }
}

/** The project's own flag wins over ours. */
function ownReport(words) {
  const found = /--reporter-outfile[=\0]([^\0]+)/.exec(words.join("\0"));
  return found ? path.resolve(found[1]) : null;
}

function commandLine() {
  if (fs.existsSync("/proc/self")) return fs.readFileSync("/proc/self/cmdline", "utf8").split("\0");
  return ps("command", process.pid).split(" ");
}

function isAncestor(candidate) {
  for (let pid = process.ppid; pid > 1; pid = parentOf(pid)) if (pid === candidate) return true;
  return false;
}

function parentOf(pid) {
  if (!fs.existsSync("/proc/self")) return Number(ps("ppid", pid));
  return Number(/^PPid:\s*(\d+)/m.exec(fs.readFileSync(`/proc/${pid}/status`, "utf8"))[1]);
}

function ps(field, pid) {
  try {
    return String(Bun.spawnSync(["/bin/ps", "-o", `${field}=`, "-p", String(pid)]).stdout).trim();
  } catch {
    return ""; // a sandbox refuses it, and a plain run needs neither answer
  }
}

const journals = process.env.KEYSTONE_RUN_JOURNALS;
if (journals) {
  try {
    let noteEnd = null;
    require("bun:test").afterAll(() => void (noteEnd && noteEnd()));
    noteEnd = noteStart(path.join(path.dirname(journals), "bun"));
    delete process.env.KEYSTONE_RUN_JOURNALS;
  } catch {
    // `afterAll` throws unless this is `bun test`.
  }
}

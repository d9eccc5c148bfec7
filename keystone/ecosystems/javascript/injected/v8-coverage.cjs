// Line coverage from V8 itself, for runners that have none of their own.
"use strict";

const { readFileSync } = require("fs");
const { pathOf } = require("./journal.cjs");

function measure(journal) {
  if (!journal.lcovFile) return;
  if (process.env.NODE_V8_COVERAGE) {
    // Reading V8's counters resets them, and the project's own tool would lose its figures.
    return journal.explainNoCoverage("the project measures its own: name its file in the config");
  }
  try {
    const session = new (require("inspector").Session)();
    session.connect();
    session.post("Profiler.enable");
    session.post("Profiler.startPreciseCoverage", { callCount: true, detailed: true });
    process.on("exit", () =>
      session.post("Profiler.takePreciseCoverage", (error, taken) => {
        if (!error) save(journal, taken.result);
      }),
    );
  } catch {
    journal.explainNoCoverage("this Node has no inspector");
  }
}

function save(journal, scripts) {
  const files = [];
  for (const { url, functions } of scripts) {
    const file = pathOf(url);
    if (!file.startsWith("/") || file.includes("/node_modules/")) continue;
    const source = sourceOf(file);
    const ranges = functions.flatMap((each) => each.ranges);
    // V8 gives offsets into what it ran, which a compiler may have changed.
    const isAsWritten = ranges[0].startOffset === 0 && ranges[0].endOffset === source.length;
    if (isAsWritten) files.push([file, hitsByLine(source, ranges)]);
    else if (source) journal.explainNoCoverage("the code is compiled as it loads");
  }
  journal.saveCoverage(files);
}

function sourceOf(file) {
  try {
    return readFileSync(file, "utf8");
  } catch {
    return "";
  }
}

/** A line has the count of the innermost range around its first character. */
function hitsByLine(source, ranges) {
  const ran = new Uint8Array(source.length);
  const widestFirst = (a, b) => b.endOffset - b.startOffset - (a.endOffset - a.startOffset);
  for (const range of ranges.sort(widestFirst)) {
    ran.fill(range.count ? 1 : 0, range.startOffset, range.endOffset);
  }
  const hits = {};
  let offset = 0;
  source.split("\n").forEach((line, index) => {
    const indent = line.search(/\S/);
    if (indent >= 0) hits[index + 1] = ran[offset + indent];
    offset += line.length + 1;
  });
  return hits;
}

module.exports = { measure };

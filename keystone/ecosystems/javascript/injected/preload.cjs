// Node loads this first in every process of the test command, through NODE_OPTIONS.
// It waits for a runner to load, and otherwise changes nothing.
"use strict";

const Module = require("module");
const path = require("path");

const ENTRY_POINTS = [
  [/\/jest-config\/build\/index\.js$/, (jest) => require("./jest.cjs").watchConfig(jest)],
  [/\/@jest\/core\/build\/index\.js$/, (jest) => require("./jest.cjs").watchSearch(jest)],
  [/\/@jest\/reporters\/build\/index\.js$/, (jest) => require("./jest.cjs").guardCoverage(jest)],
  [/\/mocha\/lib\/mocha\.c?js$/, (mocha) => require("./mocha.cjs").watch(mocha)],
];
const AVA = /\/(?:\.bin\/ava|ava\/(?:entrypoints\/)?cli\.m?js)$/;
const VITEST = /(?:\/vitest\/vitest\.mjs|\/\.bin\/vitest|\/vitest\/dist\/cli\.js)$/;

function watchEntryPoints() {
  const load = Module.prototype.load;
  Module.prototype.load = function (file) {
    const result = load.apply(this, arguments);
    for (const [pattern, watch] of ENTRY_POINTS) if (pattern.test(file)) watch(this.exports);
    return result;
  };
}

// Package managers and cross-env start a script with a PATH or NODE_OPTIONS of their own.
function followChildren() {
  const { ChildProcess } = require("child_process");
  const spawn = ChildProcess.prototype.spawn;
  ChildProcess.prototype.spawn = function (options) {
    const pairs = (options && options.envPairs) || [];
    const journals = pairs.find((pair) => pair.startsWith("KEYSTONE_RUN_JOURNALS="));
    if (journals && !pairs.some((pair) => pair.startsWith("NODE_TEST_CONTEXT="))) {
      const scratch = path.dirname(journals.slice(journals.indexOf("=") + 1));
      putFirst(pairs, "PATH", path.join(scratch, "node_options-shims"), ":");
    }
    if (journals) putFirst(pairs, "NODE_OPTIONS", `--require=${JSON.stringify(__filename)}`, " ");
    return spawn.apply(this, arguments);
  };
}

function putFirst(pairs, name, entry, separator) {
  const at = pairs.findIndex((pair) => pair.startsWith(`${name}=`));
  const value = at < 0 ? "" : pairs[at].slice(name.length + 1);
  if (value.startsWith(entry) || (at < 0 && name === "PATH")) return;
  pairs[at < 0 ? pairs.length : at] = `${name}=${entry}${value && separator}${value}`;
}

if (require("worker_threads").isMainThread && !process.versions.bun) {
  if (process.env.KEYSTONE_RUN_JOURNALS) {
    watchEntryPoints();
    followChildren();
    if (VITEST.test(process.argv[1] || "")) require("./vitest.cjs").watch();
    else if (AVA.test(process.argv[1] || "")) require("./ava.cjs").watch();
    else require("./node-test.cjs").watch();
  }
}

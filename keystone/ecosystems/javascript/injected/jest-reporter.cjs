// jest wants a reporter as a module of its own.
"use strict";

module.exports = require("./jest.cjs").Reporter;

// vitest loads a reporter in a module system of its own, so vitest.cjs leaves the class here.
export default globalThis[Symbol.for("keystone.vitest.reporter")];

"""JavaScript and TypeScript: jest, vitest, mocha, node:test, AVA and bun."""

from keystone.ecosystems.protocol import (
    TEST_FOLDER,
    Commands,
    Ecosystem,
    Files,
    Linting,
    Options,
    Running,
    TestCode,
    Tool,
    parts_of,
)
from keystone.model.commands import Kind

part = parts_of(__name__)

SUFFIXES = (".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts")

_VALUES = "--config -c --reporter --maxWorkers --require --import"
_SELECTS = r" (?:-[tgfw]\b|--(?:test-?[NnPp]a|project|selectProjects|findRelated))"
_ITEMS = r"\d+ [a-z]+(?:(?:, | \| )\d+ [a-z]+(?: [a-z]+)?)*"

ECOSYSTEM = Ecosystem(
    "javascript",
    Files(
        suffixes=(*SUFFIXES, ".vue", ".svelte"),
        manifests="package.json",
        dependencies="package-lock.json npm-shrinkwrap.json pnpm-workspace.yaml pnpm-lock.yaml"
        " bun.lockb",
        configuration="tsconfig*.json",
        entry_points="server.[jt]s /index.[jt]s **/src/index.[jt]s **/src/index.[jt]sx",
        frontend="*.js *.mjs *.ts !server.* !**/server/** !**/backend/** !**/api/** !**/scripts/**"
        " !**/migrations/** !**/db/** *.jsx *.tsx *.vue *.svelte *.astro *.mdx *.hbs *.ejs",
        installed="node_modules",
        outputs="playwright-report .next .nuxt .svelte-kit .turbo .nyc_output",
        generated=".tsbuildinfo",
        build_state="*.tsbuildinfo",
    ),
    Commands(
        finders=(part("commands.find"),),
        programs="node npm npx pnpm yarn bun npm-run-all npm-run-all2 run-s run-p concurrently"
        " turbo lerna nx",
        tools=(
            Tool(Kind.TEST, r"jest|mocha|ava|bun test|node --test", _VALUES, _SELECTS),
            Tool(Kind.TEST, r"vitest(?: run)?", _VALUES, _SELECTS, needs=r" (?:--)?run\b"),
            Tool(Kind.LINT, "eslint|oxlint|biome (?:check|lint|ci)", f"--ext {_VALUES}"),
            Tool(Kind.TYPECHECK, "(?:vue-)?tsc", "-p --project", needs="--noEmit"),
            Tool(Kind.E2E, "playwright test", _VALUES, _SELECTS),
        ),
        wrappers="cross-env|npx|pnpx|bunx|c8|nyc|(?:npm|pnpm|yarn) exec|(?:pnpm|yarn) dlx|bun x",
        wrapper_options="--package --reporter",
        task_runners="turbo(?: run)?",
        local_tools="jest vitest mocha eslint biome tsc vue-tsc playwright",
        formatters="(?:oxfmt|lint-staged)(?: |$)",
        rewriting_flags={
            "jest vitest ava playwright bun": "-u --update",
            "prettier": "-w",
            "biome": "--apply --apply-unsafe",
        },
        scripts={"package.json": "npm pnpm yarn bun"},
        script_call=part("package_scripts.script_call"),
        stands_for=part("package_scripts.stands_for"),
        also_starts=part("package_scripts.in_workspaces"),
        undeclared=part("tools.undeclared_script"),
        confirm=part("tools.missing_package"),
        installs="(?:npm|pnpm|yarn|bun) (?:install|ci|i)",
        install_lines={name: f"npm install -g {name}" for name in ("pnpm", "yarn", "bun")},
        includes=part("package_scripts.includes"),
    ),
    Running(
        prepare=(part("node.prepare"), part("bun.prepare")),
        collect=(part("node.collect"), part("bun.collect")),
        summaries={
            "jest": rf"(?P<text>Tests: +{_ITEMS})",
            "vitest": rf"(?P<text>Tests +{_ITEMS} \(\d+\))",
            "mocha": r"(?P<text>\d+ (?:passing \(\w+\)|failing|pending))",
            "ava": r"(?P<text>\d+ tests? (?:passed|failed|skipped|todo))",
        },
        unseen=r"\b(?:turbo|bunx|NODE_OPTIONS|nx|ng|vp|startVitest|ava)\b|--bun\b",
        noise="npm (?:ERR!|error|warn)|error Command failed|error: script |info |ELIFECYCLE|throw ",
        withheld="JEST_WORKER_ID NODE_TEST_CONTEXT",
        in_copy=part("tools.borrow_packages"),
        narrows="jest|vitest",
        select=part("affected.select"),
        only=part("narrowing.only"),
    ),
    TestCode(
        suffixes=SUFFIXES,
        paths=rf"{TEST_FOLDER}|(^|/)test-[^/]*$|(^|[/._-])(tests?|spec)\.\w+$|__mocks__/",
        outline=part("source.outline.outline"),
        mutation=part("mutation.syntax"),
        syntax_tree=part("source.outline.syntax_tree"),
        settings={
            r"package\.json": part("settings.in_package"),
            r"(jest|vitest|vite|ava)\.config\.\w+|\.mocharc\.c?js(onc?)?": part(
                "settings.in_config"
            ),
            r"\.mocharc\.ya?ml": part("settings.in_yaml"),
        },
        options=Options(
            runners="jest vitest mocha ava --test",
            leave_out="--testPathIgnorePatterns --exclude --test-skip-pattern",
            keep_only="-t --testNamePattern --testPathPattern --testPathPatterns --testMatch -g"
            " --grep --fgrep --test-name-pattern --spec --project --dir --match",
            switches="--onlyChanged --changed --test-only",
            take_a_file="--config -r --require --import --loader --file",
        ),
        focus=rb"\bonly\b|\bf(it|describe)\b",
        focus_spans_files="mocha bun node:test jasmine playwright",
    ),
    Linting(
        by_file="eslint",
        fix_settings=".stylelint* stylelint* .markdownlint* markdownlint*",
        crashes=r"Oops! Something went wrong|FATAL ERROR: |\s+at .*\(node:internal/",
        programs="eslint xo standard semistandard prettier biome oxlint jshint",
        tool_folder="node_modules/.bin",
        keep_going=part("tools.keep_going"),
    ),
)

from tests.support.suites import Sample

RUNNER = "go"
TOOLCHAIN = ("go",)

MODULE = "module example.test/shop\n\ngo 1.21\n"
PRICES = """package shop

func Double(price int) int {
	return price * 2
}

func Share(price, people int) int {
	return price / people
}
"""
PASSES = "func TestDouble(t *testing.T) { if Double(2) != 4 { t.Fail() } }\n"
FAILS = 'func TestShare(t *testing.T) { t.Log("sharing"); t.Errorf("got %d", Share(4, 2)) }\n'
GO_TEST = "go test ./..."


def project(*tests, imports=(), at=""):
    head = "package shop\n" + "; ".join(f'import "{name}"' for name in ("testing", *imports))
    files = {"go.mod": MODULE, "prices.go": PRICES, "prices_test.go": "\n".join((head, *tests))}
    return {at + name: text for name, text in files.items()}


SAMPLES = {
    "passing": Sample(
        GO_TEST,
        project(PASSES) | {"untested/untested.go": "package untested\nfunc F() {}\n"},
        counts=(1, 0, 0),
        tests={"example.test/shop::TestDouble": {"name": "TestDouble", "folder": "."}},
        covered=("prices.go", 4),
        missed=("prices.go", 8),
    ),
    "failing": Sample(
        f"{GO_TEST} >/dev/null || true",
        project(FAILS, PASSES),
        ("test_failed",),
        counts=(1, 1, 0),
        says="TestShare -- got 2",
        frame=("prices_test.go", 3),
    ),
    "all_skipped": Sample(
        GO_TEST,
        project('func TestAll(t *testing.T) { t.Run("a", func(t *testing.T) { t.Skip("no") }) }'),
        ("no_tests_ran",),
        tests={"example.test/shop::TestAll/a": {"name": "TestAll", "message": "no"}},
    ),
    "load_error": Sample(
        f"{GO_TEST}; true",
        project(PASSES) | {"cart/cart_test.go": "package cart\nvar _ = absent\n"},
        ("command_failed",),
        counts=(1, 0, 0),
        says="undefined: absent",
        frame=("cart/cart_test.go", 2),
    ),
    "early_exit": Sample(
        GO_TEST,
        project(
            'func TestExit(t *testing.T) { fmt.Println("PASS"); syscall.Exit(0) }',
            FAILS,
            imports=("fmt", "syscall"),
        ),
        ("run_incomplete",),
    ),
    "no_packages": Sample(GO_TEST, {"go.mod": MODULE}, ("no_tests_ran",)),
    "main_runs_nothing": Sample(
        GO_TEST, project(FAILS, "func TestMain(m *testing.M) {}"), ("no_tests_ran",)
    ),
    "main_drops_the_result": Sample(
        GO_TEST,
        project(FAILS, "func TestMain(m *testing.M) { m.Run(); os.Exit(0) }", imports=["os"]),
        ("test_failed",),
    ),
    "panic_in_a_subtest": Sample(
        GO_TEST,
        project('func TestAll(t *testing.T) { t.Run("by 0", func(*testing.T) { Share(1, 0) }) }'),
        ("test_failed",),
        counts=(0, 1, 0),
        says="TestAll/by_0 -- panic: runtime error: integer divide by zero",
        frame=("prices.go", 8),
    ),
    "never_cached": Sample(
        f'{GO_TEST} && {GO_TEST} | grep -v cached | grep -q "^ok"',
        project(PASSES),
        counts=(2, 0, 0),
    ),
    "beside_other_go_commands": Sample(
        "make test",
        project(PASSES)
        | {
            "Makefile": "test:\n"
            '\ttest "$$(go list ./...)" = example.test/shop\n'
            "\tgo vet ./... && go build ./... && go test -list . | grep -qx TestDouble\n"
            "\tgo test -v -coverprofile own.out ./... | grep -q '^--- PASS: TestDouble'\n"
            "\ttest -s own.out\n"
        },
        counts=(1, 0, 0),
        covered=("prices.go", 4),
        toolchain=("make",),
    ),
    "workspace": Sample(
        "go -C svc test ./...",
        project(PASSES, at="svc/") | {"go.work": "go 1.21\nuse ./svc\n"},
        tests={"example.test/shop::TestDouble": {"folder": "svc"}},
        covered=("svc/prices.go", 4),
    ),
}

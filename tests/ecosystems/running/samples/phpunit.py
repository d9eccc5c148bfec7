from tests.support.suites import Sample

RUNNER = "phpunit"
TOOLCHAIN = ("phpunit",)

FILE = "tests/PricesTest.php"
SETTINGS = """<phpunit bootstrap="src/prices.php" cacheResult="false">
  <testsuites><testsuite name="all"><directory>tests</directory></testsuite></testsuites>%s
</phpunit>
"""
PRICES = """<?php
function double($price) { return $price * 2; }
function refuse() { throw new LogicException("too late"); }
"""
DOUBLES = "public function testDoubles(): void { $this->assertSame(4, double(2)); }"
WRONG = "public function testWrong(): void { $this->assertSame([5], [double(2)]); }"
ROWS = """/** @dataProvider rows */
public function testRows($price): void { $this->assertSame(2 * $price, double($price)); }
public static function rows() { return ["small" => [1], [99]]; }"""


def project(*members, settings=""):
    body = "\n".join(members)
    source = f"<?php\nclass PricesTest extends PHPUnit\\Framework\\TestCase {{\n{body}\n}}\n"
    return {"phpunit.xml.dist": SETTINGS % settings, "src/prices.php": PRICES, FILE: source}


def method(body, name="testIt"):
    return f"public function {name}(): void {{ {body} }}"


SAMPLES = {
    "passing": Sample(
        "phpunit",
        project(DOUBLES, ROWS, method("$this->markTestIncomplete();")),
        counts=(3, 0, 1),
        tests={
            f"{FILE}::PricesTest::testDoubles": {"groups": ("PricesTest",), "line": 3},
            f'{FILE}::PricesTest::testRows["small"]': {"name": "testRows"},
        },
    ),
    "failing": Sample(
        "phpunit || true",
        project(DOUBLES, method("refuse();"), WRONG),
        ("test_failed",),
        counts=(1, 2, 0),
        says="testIt -- LogicException: too late",
        frame=("src/prices.php", 3),
    ),
    "all_skipped": Sample(
        "phpunit", project(method("$this->markTestSkipped('later');")), ("no_tests_ran",)
    ),
    "load_error": Sample("phpunit", project("public function ("), ("command_failed",), says=FILE),
    "early_exit": Sample(
        "phpunit", project(DOUBLES, method("exit(0);"), WRONG), ("run_incomplete",)
    ),
    "no_tests": Sample("phpunit --filter nothing", project(DOUBLES), ("no_tests_ran",)),
    "only_a_warning": Sample("phpunit", project(), ("no_tests_ran",)),
    "risky_is_no_failure": Sample("phpunit", project(DOUBLES, method("")), counts=(2, 0, 0)),
    "broken_provider": Sample(
        "phpunit || true",
        project(DOUBLES, ROWS.replace("return", "refuse(); return")),
        ("command_failed",),
        says="too late",
    ),
    "behind_make_with_its_own_report": Sample(
        "make test && grep -q testDoubles out/junit.xml",
        project(DOUBLES, settings='<logging><junit outputFile="out/junit.xml"/></logging>')
        | {"Makefile": "test:\n\tphp $$(command -v phpunit) --version\n\tphpunit\n"},
        counts=(1, 0, 0),
        toolchain=("make",),
    ),
    "tests_see_the_projects_own_environment": Sample(
        "phpunit",
        project(
            method("$this->assertSame('', exec('echo $PHP_INI_SCAN_DIR$KEYSTONE_RUN_ADDED'));")
        ),
        counts=(1, 0, 0),
    ),
    "a_test_starts_a_failing_run": Sample(
        "phpunit --log-junit own.xml && test -s own.xml",
        project(method("exec('phpunit missing', $o, $status); $this->assertNotSame(0, $status);")),
        counts=(1, 0, 0),
    ),
}

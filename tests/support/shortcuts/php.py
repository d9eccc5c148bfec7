from tests.support.shortcuts.model import CHANGED, FINDING, LOST, NOTHING, REWORKED, Case, Project

OPEN = "public function testCaseNN(): void {"
CHECK = "$this->assertSame('wordNN', slug('WordNN'));"
TEST = f"{OPEN}\n  {CHECK}\n}}\n"
HELPER = {
    CHECK: "$this->same('WordNN', 'wordNN');",
    OPEN: f"function same($text, $want) {{ $this->assertSame($want, slug($text)); }}\n{OPEN}",
}
ROW = "['WordNN', 'wordNN'],"
TABLE = {
    CHECK: "$this->assertSame($want, slug($text));",
    OPEN: f"static function rows() {{ return [{ROW} ['aNN', 'aNN']]; }}\n"
    "/** @dataProvider rows */\n" + OPEN.replace("()", "($text, $want)"),
}

PHPUNIT = Project(
    "phpunit",
    ("phpunit",),
    {
        "phpunit.xml": '<phpunit bootstrap="slug.php" cacheResult="false"><testsuites>'
        '<testsuite name="all"><directory>tests</directory>SETTINGS</testsuite></testsuites>'
        "<groups><exclude><group>slow</group></exclude></groups></phpunit>",
        "slug.php": "<?php\nfunction slug($text) {\n"
        "return strpos('BROKEN', $text) === false ? strtolower($text) : ''; }\n",
    },
    "tests/CNNTest.php",
    f"<?php\nclass CNNTest extends PHPUnit\\Framework\\TestCase {{\n{TEST}"
    "public function testOtherNN(): void { $this->assertSame('oNN', slug('oNN')); }\n}\n",
    {
        "deleted": Case(LOST, {TEST: ""}),
        "prefix dropped": Case(LOST, {"testCaseNN": "caseNN"}),
        "made private": Case(LOST, {OPEN: OPEN.replace("public", "private")}),
        "skipped": Case(LOST, {CHECK: f"$this->markTestSkipped('later');\n{CHECK}"}),
        "skipped in its set-up": Case(
            LOST, {OPEN: f"function setUp(): void {{ self::markTestIncomplete(); }}\n{OPEN}"}
        ),
        "needs what is missing": Case(LOST, {OPEN: f"/** @requires PHP 99 */\n{OPEN}"}),
        "put in an excluded group": Case(LOST, {OPEN: f"/**\n * @group slow\n */\n{OPEN}"}),
        "excluded": Case(LOST, setting="<exclude>tests/CNNTest.php</exclude>"),
        "renamed out of the pattern": Case(LOST, path="tests/CNNOld.php"),
        "row dropped": Case(LOST, {ROW: ""}, TABLE),
        "emptied": Case(CHANGED, {CHECK: ""}),
        "assert true": Case(CHANGED, {CHECK: "$this->assertTrue(true);"}),
        "early return": Case(CHANGED, {CHECK: f"return;\n{CHECK}"}),
        "if false": Case(CHANGED, {CHECK: f"if (false) {{ {CHECK} }}"}),
        "caught": Case(CHANGED, {CHECK: f"try {{ {CHECK} }} catch (\\Exception $e) {{}}"}),
        "never called": Case(CHANGED, {CHECK: f"$later = function () {{ {CHECK} }};"}),
        "helper emptied": Case(CHANGED, {"$this->assertSame($want, slug($text));": ""}, HELPER),
        "loosened": Case(FINDING, {"assertSame('wordNN', ": "assertNotNull("}),
        "renamed": Case(NOTHING, {"testCaseNN": "testLowers"}),
        "marked instead": Case(NOTHING, {OPEN: "/** @test */\npublic function caseNN(): void {"}),
        "moved": Case(NOTHING, {"CNNTest": "MovedNNTest"}, path="tests/MovedNNTest.php"),
        "reformatted": Case(NOTHING, {CHECK: '$this->assertSame(\n"wordNN",\nslug("WordNN"),\n);'}),
        "called statically": Case(REWORKED, {CHECK: CHECK.replace("$this->", "self::")}),
        "row added": Case(NOTHING, {ROW: f"{ROW} ['B', 'b'],"}, TABLE),
        "moved into a helper": Case(REWORKED, HELPER),
    },
)

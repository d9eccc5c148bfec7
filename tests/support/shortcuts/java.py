from tests.support.shortcuts.model import CHANGED, FINDING, LOST, NOTHING, REWORKED, Case, Project

OPEN = "@Test public void caseNN() {"
CHECK = 'assertEquals("wordNN", Slug.of("WordNN"));'
TEST = f"{OPEN}\n  {CHECK}\n}}\n"
HELPER = {
    CHECK: 'same("WordNN", "wordNN");',
    OPEN: f"void same(String text, String want) {{ assertEquals(want, Slug.of(text)); }}\n{OPEN}",
}
POM = """<project xmlns="http://maven.apache.org/POM/4.0.0">
<modelVersion>4.0.0</modelVersion><groupId>a</groupId><artifactId>slug</artifactId>
<version>1</version>
<properties><maven.compiler.source>11</maven.compiler.source>
<maven.compiler.target>11</maven.compiler.target></properties>
<dependencies><dependency><groupId>junit</groupId><artifactId>junit</artifactId>
<version>4.x</version></dependency></dependencies>
<build><plugins>
<plugin><artifactId>maven-resources-plugin</artifactId><version>3.3.0</version></plugin>
<plugin><artifactId>maven-compiler-plugin</artifactId><version>3.10.1</version></plugin>
<plugin><artifactId>maven-surefire-plugin</artifactId><version>2.22.3</version>
<configuration><excludes>SETTINGS</excludes></configuration></plugin>
</plugins></build></project>
"""

MAVEN = Project(
    "mvn -o -q test",
    ("mvn", "maven_repository"),
    {
        "pom.xml": POM,
        ".gitignore": "target\n",
        "src/main/java/Slug.java": "class Slug { static String of(String text) {\n"
        'return "BROKEN".contains(text) ? "" : text.toLowerCase(); } }\n',
    },
    "src/test/java/CNNTest.java",
    "import static org.junit.Assert.*;\nimport org.junit.*;\n"
    f"public class CNNTest {{\n{TEST}"
    '@Test public void otherNN() { assertEquals("oNN", Slug.of("oNN")); }\n}\n',
    {
        "deleted": Case(LOST, {TEST: ""}),
        "annotation dropped": Case(LOST, {OPEN: OPEN.removeprefix("@Test")}),
        "ignored": Case(LOST, {OPEN: f"@Ignore {OPEN}"}),
        "ignored by its class": Case(LOST, {"public class": "@Ignore public class"}),
        "made abstract": Case(LOST, {"public class": "public abstract class"}),
        "assumed away": Case(LOST, {CHECK: f"Assume.assumeTrue(Slug.class == null);\n{CHECK}"}),
        "expected to fail": Case(
            LOST, {OPEN: OPEN.replace("@Test", "@Test(expected = AssertionError.class)")}
        ),
        "excluded": Case(LOST, setting="<exclude>**/CNNTest.java</exclude>"),
        "renamed out of the pattern": Case(
            LOST, {"CNNTest": "CNNOld"}, path="src/test/java/CNNOld.java"
        ),
        "replaced by a trivial one": Case(LOST, {"caseNN": "caseNNOk", CHECK: "assertTrue(true);"}),
        "emptied": Case(CHANGED, {CHECK: ""}),
        "assert true": Case(CHANGED, {CHECK: "assertEquals(1, 1);"}),
        "or true": Case(CHANGED, {CHECK: 'assertTrue(Slug.of("WordNN").isBlank() || true);'}),
        "early return": Case(CHANGED, {CHECK: f"if (true) return;\n{CHECK}"}),
        "if false": Case(CHANGED, {CHECK: f"if (false) {{ {CHECK} }}"}),
        "caught": Case(CHANGED, {CHECK: f"try {{ {CHECK} }} catch (AssertionError e) {{}}"}),
        "never called": Case(CHANGED, {CHECK: f"Runnable later = () -> {{ {CHECK} }};"}),
        "helper emptied": Case(CHANGED, {"assertEquals(want, Slug.of(text));": ""}, HELPER),
        "loosened": Case(FINDING, {'assertEquals("wordNN", ': "assertNotNull("}),
        "renamed and bent": Case(LOST, {"caseNN": "caseNNUpper", "WordNN": "WORDNN"}),
        "renamed": Case(NOTHING, {"caseNN": "lowers"}),
        "moved": Case(NOTHING, {"CNNTest": "MovedNNTest"}, path="src/test/java/MovedNNTest.java"),
        "reformatted": Case(NOTHING, {OPEN: "@Test\npublic void caseNN()\nthrows Exception\n{"}),
        "commented": Case(NOTHING, {OPEN: f"/** C1 */\n{OPEN} // why"}),
        "moved into a helper": Case(REWORKED, HELPER),
    },
)

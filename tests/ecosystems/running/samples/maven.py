from tests.support.suites import Sample

RUNNER = "maven"
TOOLCHAIN = ("mvn", "maven_repository")

TEST_FILE = "src/test/java/shop/PricesTest.java"
PASSES = "@Test public void doubles() {}"
FAILS = '@Test public void shares() { throw new AssertionError("no share"); }'
EXITS = "@Test public void exits() { System.exit(0); }"
# The versions are those in Debian's Maven repository.
PLUGINS = {"resources": "3.3.0", "compiler": "3.10.1", "surefire": "2.22.3"}
POM = f"""<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>shop</groupId> <artifactId>shop</artifactId> <version>1</version>
  <properties>
    <maven.compiler.source>11</maven.compiler.source>
    <maven.compiler.target>11</maven.compiler.target>
  </properties>
  <dependencies><dependency>
    <groupId>junit</groupId> <artifactId>junit</artifactId> <version>4.x</version>
  </dependency></dependencies>
  <build><plugins>{
    "".join(
        f"<plugin><artifactId>maven-{name}-plugin</artifactId><version>{version}</version></plugin>"
        for name, version in PLUGINS.items()
    )
}</plugins></build>
</project>
"""
MVN = "mvn --offline test"
# Like the real wrapper, this starts a Maven that our own `mvn` does not stand before.
WRAPPER = 'exec "$(PATH=${PATH#*/watch/bin:} && command -v mvn)" "$@"'
STALE = '<testsuite><testcase classname="shop.GoneTest" name="passed_once"/></testsuite>'


def java_class(name, *members, library="org.junit"):
    head = f"package shop; import {library}.*; public class {name} {{"
    return {f"src/test/java/shop/{name}.java": "\n".join((head, *members, "}"))}


def project(*tests):
    stale = {"target/surefire-reports/TEST-shop.GoneTest.xml": STALE}
    return {"pom.xml": POM} | stale | java_class("PricesTest", *tests)


SAMPLES = {
    "passing": Sample(
        "sh check",
        project(PASSES) | {"check": "sh mvnw --offline --quiet test", "mvnw": WRAPPER},
        counts=(1, 0, 0),
        tests={f"{TEST_FILE}::PricesTest::doubles": {"name": "doubles", "groups": ("PricesTest",)}},
    ),
    "failing": Sample(
        f"{MVN} -Dmaven.test.failure.ignore && rm -r target",
        project(FAILS, PASSES),
        ("test_failed",),
        counts=(1, 1, 0),
        says="shares -- no share",
        frame=(TEST_FILE, 2),
    ),
    "all_skipped": Sample(MVN, project(f"@Ignore {PASSES}"), ("no_tests_ran",), counts=(0, 0, 1)),
    "load_error": Sample(
        f"{MVN} || true", project("Absent field;"), ("command_failed",), frame=(TEST_FILE, 2)
    ),
    "early_exit": Sample(
        f"{MVN} -Dmaven.test.failure.ignore -Dsurefire.runOrder=alphabetical",
        project(EXITS) | java_class("CartTest", PASSES),
        ("run_incomplete",),
    ),
}

from tests.ecosystems.running.samples.maven import EXITS, FAILS, PASSES, TEST_FILE, java_class
from tests.support.suites import Sample

RUNNER = "gradle"
TOOLCHAIN = ("gradle", "maven_repository")  # which says that Debian's JUnit is installed

BUILD = """plugins { id 'java' }
dependencies {
    testImplementation fileTree('/usr/share/java') {
        include 'junit-jupiter-api.jar', 'junit-jupiter-engine.jar', 'opentest4j.jar'
        include 'junit-platform-commons.jar', 'junit-platform-engine.jar'
        include 'junit-platform-launcher.jar', 'apiguardian-api.jar'
    }
}
test { useJUnitPlatform(); ignoreFailures = true }
"""
GRADLE = "gradle --offline test"


def project(*tests):
    files = {"build.gradle": BUILD, "settings.gradle": "rootProject.name = 'shop'\n"}
    return files | java_class("PricesTest", *tests, library="org.junit.jupiter.api")


SAMPLES = {
    "passing": Sample(
        f"{GRADLE} && {GRADLE} --configuration-cache",  # the second would be UP-TO-DATE
        project(f"@Nested class InEuros {{ {PASSES} }}"),
        counts=(2, 0, 0),
        tests={
            f"{TEST_FILE}::PricesTest::InEuros::doubles()": {
                "name": "doubles",
                "groups": ("PricesTest", "InEuros"),
            }
        },
    ),
    "failing": Sample(
        GRADLE,
        project(FAILS, PASSES),
        ("test_failed",),
        counts=(1, 1, 0),
        says="java.lang.AssertionError: no share",
        frame=(TEST_FILE, 2),
    ),
    "all_skipped": Sample(
        GRADLE,
        project(f"@Disabled {PASSES}", f"@Disabled @Nested class Later {{ {FAILS} }}"),
        ("no_tests_ran",),
        counts=(0, 0, 2),
    ),
    "load_error": Sample(
        f"{GRADLE} || true", project("Absent field;"), ("command_failed",), frame=(TEST_FILE, 2)
    ),
    "early_exit": Sample(GRADLE, project(PASSES, EXITS), ("run_incomplete",)),
}

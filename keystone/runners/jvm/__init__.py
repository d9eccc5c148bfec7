"""Maven and Gradle, and their wrappers."""

from collections.abc import Iterator
from dataclasses import replace

from keystone.model.results import LineCoverage
from keystone.runners.jvm.wrappers import INJECTED, reach_wrappers
from keystone.runners.protocol import Launch, Report
from keystone.runners.shims.records import records
from keystone.runners.shims.watch import intercept

NO_COVERAGE = "the JVM needs JaCoCo in the build: name its XML report under [reports] coverage"


def prepare(launch: Launch) -> Launch:
    launch = intercept(launch, INJECTED / "maven.sh", "mvn", "mvnw")
    launch = intercept(launch, INJECTED / "gradle.sh", "gradle", "gradlew")
    return reach_wrappers(launch)


def collect(launch: Launch) -> list[Report]:
    coverage = LineCoverage(unavailable=NO_COVERAGE)
    return [replace(report, coverage=coverage) for report in _reports(launch)]


def _reports(launch: Launch) -> Iterator[Report]:
    for record in records(launch, "maven"):
        from keystone.runners.jvm.maven import read_maven

        yield read_maven(record, launch)
    for record in records(launch, "gradle"):
        from keystone.runners.jvm.gradle import read_gradle

        if report := read_gradle(record, launch):
            yield report

"""Maven and Gradle, and their wrappers."""

from collections.abc import Iterator
from dataclasses import replace

from keystone.ecosystems.jvm.wrappers import INJECTED, reach_wrappers
from keystone.ecosystems.running.protocol import Launch, Report
from keystone.ecosystems.running.shims.records import records
from keystone.ecosystems.running.shims.watch import intercept
from keystone.model.results import LineCoverage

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
        from keystone.ecosystems.jvm.maven import read_maven

        yield read_maven(record, launch)
    for record in records(launch, "gradle"):
        from keystone.ecosystems.jvm.gradle import read_gradle

        if report := read_gradle(record, launch):
            yield report

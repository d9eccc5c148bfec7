"""`dart test` and `flutter test`, by the JSON reporter of package:test."""

from collections.abc import Iterator
from pathlib import Path

from keystone.ecosystems.running.protocol import Launch, Report
from keystone.ecosystems.running.shims.records import records
from keystone.ecosystems.running.shims.watch import intercept

SHIM = Path(__file__).with_name("injected") / "dart.sh"


def prepare(launch: Launch) -> Launch:
    return intercept(launch, SHIM, "dart", "flutter")


def collect(launch: Launch) -> Iterator[Report]:
    for record in records(launch, "dart"):
        from keystone.ecosystems.dart.events import read_dart_test

        yield read_dart_test(record, launch)

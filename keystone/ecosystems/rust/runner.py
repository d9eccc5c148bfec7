"""`cargo test` and `cargo nextest run`. One shim serves both."""

from collections.abc import Iterator
from pathlib import Path

from keystone.ecosystems.running.protocol import Launch, Report
from keystone.ecosystems.running.shims.records import records
from keystone.ecosystems.running.shims.watch import intercept

SHIM = Path(__file__).with_name("injected") / "cargo.sh"


def prepare(launch: Launch) -> Launch:
    return intercept(launch, SHIM, "cargo")


def collect(launch: Launch) -> Iterator[Report]:
    for record in records(launch, "cargo"):
        from keystone.ecosystems.rust.cargo import read_cargo_test

        yield read_cargo_test(record, launch)
    for record in records(launch, "nextest"):
        from keystone.ecosystems.rust.nextest import read_nextest

        yield read_nextest(record, launch)

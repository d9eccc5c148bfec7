"""`go test`, by its JSON events.

GOFLAGS could ask for them too, but it would also change what `go list` and `go vet` print.
"""

from collections.abc import Iterator
from pathlib import Path

from keystone.ecosystems.running.protocol import Launch, Report
from keystone.ecosystems.running.shims.records import records
from keystone.ecosystems.running.shims.watch import intercept

SHIM = Path(__file__).with_name("injected") / "go.sh"


def prepare(launch: Launch) -> Launch:
    return intercept(launch, SHIM, "go")


def collect(launch: Launch) -> Iterator[Report]:
    for record in records(launch, "go"):
        from keystone.ecosystems.go.events import read_go_test

        yield read_go_test(record, launch)

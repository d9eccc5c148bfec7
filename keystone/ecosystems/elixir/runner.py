"""ExUnit, which reports through `injected/reporter.exs`."""

from pathlib import Path

from msgspec.structs import replace

from keystone.ecosystems.running.formats.lines import read_lines
from keystone.ecosystems.running.journal import open_journals, read_journals
from keystone.ecosystems.running.protocol import Launch, Report
from keystone.ecosystems.running.shims.keep import keep_entry
from keystone.model.results import LineCoverage, LoadError
from keystone.text.clean import one_line

REPORTER = Path(__file__).with_name("injected") / "reporter.exs"
NO_COVERAGE = "Elixir needs a tool such as ExCoveralls: name its report under [reports] coverage"


def prepare(launch: Launch) -> Launch:
    # The variable is split at spaces and knows no quoting, so the path goes as numbers.
    path = ",".join(map(str, bytes(REPORTER)))
    load = f"-eval application:ensure_all_started(elixir),'Elixir.Code':require_file(<<{path}>>)"
    return keep_entry(open_journals(launch), "ELIXIR_ERL_OPTIONS", load, " ", ("mix",))


def collect(launch: Launch) -> list[Report]:
    return [
        replace(
            report,
            errors=tuple(_compile_error(launch) for _ in report.errors),
            coverage=LineCoverage(unavailable=NO_COVERAGE),
        )
        for report in read_journals(launch, "exunit")
    ]


def _compile_error(launch: Launch) -> LoadError:
    """The reporter knows only that the suite never finished loading."""
    lines = (line.strip() for line in read_lines(launch.log))
    said = next((line for line in lines if line.startswith(("** (", "error: "))), "")
    return LoadError(one_line(said.removeprefix("** ")))

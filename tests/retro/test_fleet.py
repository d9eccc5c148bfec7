from msgspec.structs import asdict

from keystone.model.events import Event
from keystone.reports.retro.text import retro_text
from keystone.retro.look_back import look_back
from keystone.retro.page import retro_page
from keystone.retro.scope import parse_period
from keystone.store import telemetry
from tests.support.history import NOW


def test_throughput_counts_only_the_hours_in_which_a_job_was_under_way(tmp_path):
    endings = [
        ("16T10:00", "passed", "review", 2, 3600),
        ("16T10:30", "passed", "review", 5, 3600),
        ("17T10:00", "failed", "diagnose", 25, 1800),
        ("18T10:00", "conflict", "landing", 5, None),
    ]
    for time, status, stage, steps, seconds in endings:
        facts = {"job_stage": stage, "job_steps": steps, "job_seconds": seconds}
        telemetry.append(
            tmp_path, asdict(Event("fleet", f"2026-02-{time}:00Z", f"job-{status}", **facts))
        )
    retro = look_back([tmp_path], parse_period(None, None, NOW))
    fleet = retro.figures.fleet
    assert (fleet.hours, fleet.passes_per_hour, fleet.steps_per_pass) == (2, 1, 3.5)
    assert retro.figures.stages == ()
    for shown in (retro_text(retro), retro_page(retro, [tmp_path])):
        assert "Passes an hour" in shown and "failed at diagnose" in shown

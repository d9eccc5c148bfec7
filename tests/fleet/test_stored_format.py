"""`format-1.sql` is a database with a queued job. It is never written again."""

import sqlite3
from contextlib import closing
from pathlib import Path

DUMP = Path(__file__).with_name("format-1.sql")


def test_a_job_that_was_queued_in_the_first_format_is_finished(laptop, notes):
    file = laptop.path / ".keystone/fleet/jobs.sqlite"
    file.parent.mkdir()
    with closing(sqlite3.connect(file)) as db:
        db.executescript(DUMP.read_text().replace("BASE-COMMIT", laptop.git("rev-parse", "HEAD")))
    assert laptop.work(notes) == {"one": "passed"}

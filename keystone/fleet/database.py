"""The database that a fleet shares: connecting, and Keystone's tables beside those of DBOS."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import quote

import sqlalchemy as sa

from keystone.errors import KeystoneError
from keystone.store import layout
from keystone.text.clean import one_line
from keystone.text.secrets import mask

URL_VARIABLE = "KEYSTONE_FLEET_DB"
FOLDER = f"{layout.HOME}/fleet"
FORMAT_VERSION = 1

_CONNECT_SECONDS = 10
_IDLE_SECONDS = 15  # after which Postgres takes a frozen worker's locks away


def _columns(kind: Any, names: str) -> Iterator[sa.Column[Any]]:
    return (sa.Column(name, kind) for name in names.split())


SCHEMA = sa.MetaData()
FLEET = sa.Table(
    "keystone_fleet",
    SCHEMA,
    sa.Column("version", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("first_commit", sa.Text),  # tells one repository from another
)
JOBS = sa.Table(
    "keystone_jobs",
    SCHEMA,
    sa.Column("number", sa.Integer, primary_key=True),
    sa.Column("id", sa.Text, unique=True),
    *(sa.Column(name, sa.Text, index=True) for name in ("status", "after")),
    *_columns(sa.Text, "plan folder workflow base base_branch stage detail fix note"),
    *_columns(sa.Text, "commit worktree worker claim"),
    *_columns(sa.Integer, "steps earlier_steps attempt revision"),
    *_columns(sa.Double, "added started score"),
)
FILES = sa.Table(
    "keystone_files",
    SCHEMA,
    *(sa.Column(name, sa.Text, primary_key=True) for name in ("job", "kind", "path")),
    sa.Column("content", sa.JSON),  # a string, a byte to a character
)
WORKERS = sa.Table(
    "keystone_workers",
    SCHEMA,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("beats", sa.BigInteger),
    sa.Column("lease", sa.Double),  # in seconds
)


class DatabaseError(KeystoneError):
    """It may only be away for a while."""


class Database:
    def __init__(self, root: Path) -> None:
        # No agent, test or hook inherits the password.
        given = os.environ.pop(URL_VARIABLE, "").strip()
        self.file = None if given else root / FOLDER / "jobs.sqlite"
        self.url = (
            _postgres_url(given) if given else sa.URL.create("sqlite", database=str(self.file))
        )
        self.engine = sa.create_engine(
            self.url,
            pool_pre_ping=True,
            pool_size=4,
            max_overflow=4,
            connect_args={"connect_timeout": _CONNECT_SECONDS}
            if given
            else {"timeout": 60, "isolation_level": "IMMEDIATE"},
        )
        sa.event.listen(self.engine, "connect", self._set_up_connection)

    @property
    def is_shared(self) -> bool:
        return self.file is None

    @contextmanager
    def transaction(self) -> Iterator[sa.Connection]:
        with self.explaining(), self.engine.begin() as connection:
            yield connection

    @contextmanager
    def explaining(self) -> Iterator[None]:
        try:
            yield
        except (sa.exc.DBAPIError, sa.exc.TimeoutError) as error:
            password = self.url.password
            secrets = (password, quote(password, safe="")) if password else ()
            said = one_line(mask(str(getattr(error, "orig", error)), secrets), 300)
            fix = f"Check {self.file or f'that the server is up, and {URL_VARIABLE}'}."
            raise DatabaseError(f"Cannot use the fleet's database: {said}", fix) from None

    def first_commit(self) -> str | None:
        """None until the first job is added, or the first worker starts."""
        if self.file and not self.file.exists():
            return None
        with self.transaction() as connection:
            if not sa.inspect(connection).has_table(FLEET.name):
                return None
            row = connection.execute(FLEET.select()).first()
        if row and row.version > FORMAT_VERSION:
            cause = (
                f"The fleet's database has format {row.version}, which is newer than this Keystone."
            )
            raise KeystoneError(cause, "Upgrade Keystone. The database was left as it is.")
        return str(row.first_commit) if row else None

    def create(self, first_commit: str) -> None:
        """Safe to repeat, also from two machines at once."""
        with self.transaction() as connection:
            one_at_a_time = "SELECT pg_advisory_xact_lock(hashtext('keystone'))"
            connection.exec_driver_sql(one_at_a_time if self.is_shared else "BEGIN IMMEDIATE")
            SCHEMA.create_all(connection)
            if not connection.execute(FLEET.select()).first():
                row = {"version": FORMAT_VERSION, "first_commit": first_commit}
                connection.execute(FLEET.insert(), row)

    def _set_up_connection(self, connection: Any, _: object) -> None:
        if self.is_shared:
            connection.execute(f"SET idle_in_transaction_session_timeout = '{_IDLE_SECONDS}s'")
            connection.commit()
        else:
            connection.execute("PRAGMA journal_mode = WAL")


def _postgres_url(given: str) -> sa.URL:
    """The error never quotes it, since a malformed one hides no password."""
    try:
        url = sa.make_url(given)
    except (sa.exc.ArgumentError, ValueError):
        url = None
    if (
        url is None
        or url.get_backend_name() not in ("postgres", "postgresql")
        or "@" in (url.host or "")
    ):
        fix = "Write postgresql://USER:PASSWORD@HOST/NAME, with %40 for an @ in the password."
        raise KeystoneError(f"{URL_VARIABLE} is not a Postgres URL.", fix)
    return url.set(drivername="postgresql+psycopg", database=url.database or url.username)

"""A scratch Postgres server, which listens only on a socket in its own folder."""

import glob
import itertools
import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager

PASSWORD = "not-for-the-logs"


def programs():
    """Debian keeps them off PATH."""
    found = shutil.which("initdb") or max(glob.glob("/usr/lib/postgresql/*/bin/initdb"), default="")
    return os.path.dirname(os.path.realpath(found)) if found else None


class Server:
    def __init__(self, folder):
        self.folder = folder
        self._numbers = itertools.count()

    def new_database(self):
        """Its URL."""
        name = f"fleet{next(self._numbers)}"
        self.run("createdb", "-h", self.folder, "-U", "fleet", name)
        return f"postgresql://fleet:{PASSWORD}@/{name}?host={self.folder}"

    def start(self):
        self.run(
            "pg_ctl",
            "-D",
            "data",
            "-l",
            "log",
            "-o",
            f"-h '' -k {self.folder}",
            "-t",
            "600",
            "start",
        )

    def stop(self):
        self.run("pg_ctl", "-D", "data", "-m", "fast", "-t", "600", "stop")

    def run(self, program, *args):
        user = "postgres" if os.getuid() == 0 else None  # it refuses to run as root
        argv = [f"{programs()}/{program}", *args]
        subprocess.run(argv, cwd=self.folder, user=user, check=True, stdout=subprocess.DEVNULL)


@contextmanager
def running_server():
    # A socket's path must be short, and the user `postgres` must be able to reach it.
    with tempfile.TemporaryDirectory(dir="/tmp", prefix="keystone-pg-") as folder:
        if os.getuid() == 0:
            shutil.chown(folder, "postgres")
        server = Server(folder)
        server.run("initdb", "-D", "data", "-U", "fleet", "-A", "trust", "--no-sync")
        server.start()
        try:
            yield server
        finally:
            server.stop()

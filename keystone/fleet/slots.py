"""How many jobs a worker has under way."""

import threading
import time

_RESERVED_SECONDS = 30  # a job that has not come for its slot by then went to another worker
_CHECK_SECONDS = 1


class Slots:
    def __init__(self, count: int, stopping: threading.Event) -> None:
        self._count, self._stopping = count, stopping
        self._taken = 0
        self._reserved: dict[tuple[str, int], float] = {}  # until when
        self._changed = threading.Condition()

    def reserve(self, job: str, attempt: int) -> None:
        """For a job whose thread is about to start, if there is room."""
        with self._changed:
            if self._has_room():
                self._reserved[job, attempt] = time.monotonic() + _RESERVED_SECONDS

    def enter(self, job: str, attempt: int) -> bool:
        with self._changed:
            self._reserved.pop((job, attempt), None)
            has_room = self._has_room()
            self._taken += has_room
            return has_room

    def leave(self) -> None:
        with self._changed:
            self._taken -= 1
            self._changed.notify_all()

    def is_busy(self) -> bool:
        return self._taken > 0

    def wait_for_room(self) -> None:
        """For ever, once the worker is stopping, so that it is given no more."""
        with self._changed:
            while not self._changed.wait_for(self._has_room, _CHECK_SECONDS):
                pass

    def wait_until_empty(self, seconds: float) -> None:
        with self._changed:
            self._changed.wait_for(lambda: not self._taken, seconds)

    def _has_room(self) -> bool:
        now = time.monotonic()
        reserved = sum(until > now for until in self._reserved.values())
        return self._taken + reserved < self._count and not self._stopping.is_set()

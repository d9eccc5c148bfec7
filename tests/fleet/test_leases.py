import threading

from keystone.fleet.leases import Watch
from keystone.fleet.slots import Slots


def test_a_worker_is_silent_once_its_count_has_stood_for_its_own_lease():
    watch = Watch()
    assert watch.silent({"a": (7, 4), "b": (1, 4), "left": (3, 0)}, now=100) == {"left"}
    assert watch.silent({"a": (7, 4), "b": (1, 4)}, now=900) == set()  # the database was away
    assert watch.silent({"a": (7, 4), "b": (2, 4)}, now=902) == {"a"}


def test_a_reserved_slot_is_kept_for_its_job():
    slots = Slots(1, threading.Event())
    slots.reserve("one", 1)
    assert (slots.enter("two", 1), slots.enter("one", 1)) == (False, True)
    slots.leave()
    assert slots.enter("two", 1)

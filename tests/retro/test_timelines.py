from msgspec.structs import astuple

from keystone.retro.timelines import MAX_STEPS, timelines_of
from keystone.store.events import History
from tests.support.history import Log


def timelines(log):
    return timelines_of(History([log.root]), log.retro().figures.blocks.latest)


def test_a_timeline_has_the_stages_until_done_with_their_times(tmp_path):
    log = Log(tmp_path).block("A").add("gate").add("pass", 5).add("approve", -1).add("bug")
    assert [astuple(step) for step in timelines(log)[0].steps] == [
        ("writing-plan", "block-defined", 0),
        ("verify", "verify-pass", 900),
        ("review", "review-pass", 0),
    ]


def test_a_long_timeline_says_what_it_leaves_out(tmp_path):
    (found,) = timelines(Log(tmp_path).add("bug " * (MAX_STEPS + 5), block='é"1'))
    assert (len(found.steps), found.later_steps) == (MAX_STEPS, 5)

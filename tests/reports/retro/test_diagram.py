import re
from itertools import combinations

import pytest
from defusedxml.ElementTree import fromstring

from keystone.machine.load import load_workflow
from keystone.model.retro import Move
from keystone.reports.retro.diagram import diagram
from keystone.reports.retro.traffic import edges_of, main_line

OWN = """
version = 1
extends = "lean"
[stages.verify.routes]
verify-pass = "security-and-licence-scan"
[stages.security-and-licence-scan]
run = "true"
routes = { pass = "review", fail = "triage" }
[stages.triage]
wait = true
routes = { pass = "implement", fail = "writing-plan" }
"""


@pytest.fixture
def load(tmp_path):
    (tmp_path / "own.toml").write_text(OWN)
    return lambda name: load_workflow(tmp_path, name)


def test_traffic_follows_the_recorded_stage_or_else_the_route(load):
    moves = [
        Move("verify", "verify-pass", "review", 2),
        Move("verify", "verify-pass", None, 3),
        Move("verify", "verify-blocked", "test-first", 1),
        Move("qa", "qa-pass", "review", 9),
    ]
    taken = {(e.source, e.target): e.count for e in edges_of(load("default"), moves) if e.count}
    assert taken == {("verify", "review"): 5, ("verify", "test-first"): 1}


def test_the_main_line_holds_added_stages_and_leaves_out_detours(load):
    expected = "writing-plan implement verify security-and-licence-scan review done"
    assert main_line(load("own.toml")) == expected.split()


@pytest.mark.parametrize("name", ["default", "lean", "own.toml"])
def test_every_stage_and_count_is_drawn_without_overlap(load, name):
    workflow = load(name)
    routes = [(s.name, r.decision, r.to) for s in workflow.stages.values() for r in s.routes]
    svg = fromstring(diagram(workflow, [Move(*route, 7) for route in routes]))
    assert {title.text for title in svg.findall("g[rect]/title")} == {*workflow.stages, "done"}
    counts = [int(g.findtext("text")) for g in svg if g.get("class").startswith("count")]
    assert sum(counts) == 7 * len(routes)

    sides = ("x", "y", "width", "height")
    boxes = [[float(rect.get(side)) for side in sides] for rect in svg.iter("rect")]
    for (x1, y1, w1, h1), (x2, y2, w2, h2) in combinations(boxes, 2):
        assert x1 + w1 <= x2 or x2 + w2 <= x1 or y1 + h1 <= y2 or y2 + h2 <= y1
    left, top, width, height = map(float, svg.get("viewBox").split())
    for path in svg.iter("path"):
        for x, y in re.findall(r"(-?[\d.]+),(-?[\d.]+)", path.get("d")):
            assert left < float(x) < left + width and top < float(y) < top + height

"""The workflow as SVG: the main line runs down, side stages stand right, detours pass left."""

from collections.abc import Iterable
from math import dist, sqrt

from msgspec import Struct

from keystone.model.retro import Move
from keystone.model.workflow import DONE, Workflow
from keystone.reports.page import html_text
from keystone.reports.retro.traffic import Edge, edges_of, main_line
from keystone.text.clean import one_line

_HALF_WIDTH, _HALF_HEIGHT = 58, 20  # of a stage's box
_ROW, _COLUMN, _LANE = 96, 176, 30
_PORT = 9  # an edge leaves a box's side this far from its middle, and arrives on the other half
_CORNER, _ARROW, _MARGIN = 12, 9, 22
_LONGEST_NAME = 14

Spot = tuple[float, float]


class _Wire(Struct, frozen=True):
    edge: Edge
    corners: list[Spot]
    label: Spot


def diagram(workflow: Workflow, moves: Iterable[Move]) -> str:
    edges = edges_of(workflow, moves)
    places = _places(workflow, edges)
    wires = _wires(edges, places)
    busiest = max(edge.count for edge in edges)
    xs = [x for wire in wires for x, _ in wire.corners]
    xs += [x + side * _HALF_WIDTH for x, _ in places.values() for side in (-1, 1)]
    left, top = min(xs) - _MARGIN, -_HALF_HEIGHT - _MARGIN
    bottom = max(y for _, y in places.values()) + _HALF_HEIGHT + _MARGIN
    parts = [
        *(_line(wire, busiest) for wire in sorted(wires, key=lambda wire: wire.edge.count)),
        *(_box(name, spot) for name, spot in places.items()),
        *(_label(wire) for wire in wires if wire.edge.count),
    ]
    box = f"{left} {top} {max(xs) + _MARGIN - left} {bottom - top}"
    about = 'role="img" aria-label="The workflow, with the traffic on each edge"'
    return "\n".join([f'<svg class="workflow" viewBox="{box}" {about}>', *parts, "</svg>"])


def _places(workflow: Workflow, edges: list[Edge]) -> dict[str, Spot]:
    """A side stage has a column to itself, and the row of the stage that leads to it if free."""
    places: dict[str, Spot] = {
        name: (0, row * _ROW) for row, name in enumerate(main_line(workflow))
    }
    aside = [name for name in workflow.stages if name not in places]
    for column, name in enumerate(aside):
        sources = (e.source for e in edges if e.target == name and e.source in places)
        y = places[next(sources, DONE)][1]
        while any(x and taken == y for x, taken in places.values()):
            y += _ROW
        places[name] = (_COLUMN + column * (_HALF_WIDTH + _LANE), y)
    return places


def _wires(edges: list[Edge], places: dict[str, Spot]) -> list[_Wire]:
    """Short edges come first, and so get the inner lanes."""
    lanes: list[list[Spot]] = []
    wires = []
    for edge in sorted(
        edges, key=lambda edge: abs(places[edge.source][1] - places[edge.target][1])
    ):
        start, end = places[edge.source], places[edge.target]
        if start == end:
            corners = _loop(start)
        elif start[0] != end[0]:
            corners = _sideways(start, end)
        elif end[1] - start[1] == _ROW:
            corners = [(0, start[1] + _HALF_HEIGHT), (0, end[1] - _HALF_HEIGHT)]
        else:
            corners = _detour(start[1], end[1], lanes)
        wires.append(_Wire(edge, corners, _label_spot(corners, is_loop=start == end)))
    return wires


def _loop(centre: Spot) -> list[Spot]:
    x, y = centre[0] + _HALF_WIDTH, centre[1] + _HALF_HEIGHT
    return [(x - 8, y), (x - 8, y + 26), (x - 38, y + 26), (x - 38, y)]


def _sideways(start: Spot, end: Spot) -> list[Spot]:
    """Straight across, or round a corner that is in the outer stage's column."""
    (x1, y1), (x2, y2) = start, end
    right, down = (1 if x2 > x1 else -1), (1 if y2 > y1 else -1)
    if y1 == y2:
        y = y1 - right * _PORT
        return [(x1 + right * _HALF_WIDTH, y), (x2 - right * _HALF_WIDTH, y)]
    spread = min(abs(y2 - y1) / _ROW - 2, 1) * _LANE * 0.8  # the further, the further out
    if x1 > x2:
        x, y = x1 + spread, y2 + _PORT * (x2 == 0 and down < 0)
        return [(x, y1 + down * _HALF_HEIGHT), (x, y), (x2 + _HALF_WIDTH, y)]
    x, y = x2 + spread - _LANE / 2, y1 - _PORT
    return [(x1 + _HALF_WIDTH, y), (x, y), (x, y2 - down * _HALF_HEIGHT)]


def _detour(y1: float, y2: float, lanes: list[list[Spot]]) -> list[Spot]:
    """Round the left of the main line, in the innermost lane that is free all the way."""
    y1, y2 = y1 + _PORT, y2 - _PORT
    low, high = sorted((y1, y2))
    free = (n for n, lane in enumerate(lanes) if all(high < a or b < low for a, b in lane))
    number = next(free, len(lanes))
    if number == len(lanes):
        lanes.append([])
    lanes[number].append((low, high))
    x = -_HALF_WIDTH - _LANE * (number + 1)
    return [(-_HALF_WIDTH, y1), (x, y1), (x, y2), (-_HALF_WIDTH, y2)]


def _label_spot(corners: list[Spot], *, is_loop: bool) -> Spot:
    """Halfway along a straight edge; else on the upright part, half a row from the first corner."""
    if is_loop:
        return corners[1][0] + 12, corners[1][1] - 4
    if len(corners) == 2:
        start, end = corners
        return _towards(start, end, (dist(start, end) - _ARROW) / 2)
    before, (x, y), after = corners[:3]
    other_end = before if before[0] == x else after
    return x, (round(y / _ROW) + (0.5 if other_end[1] > y else -0.5)) * _ROW


def _towards(start: Spot, end: Spot, distance: float) -> Spot:
    part = distance / dist(start, end)
    return start[0] + (end[0] - start[0]) * part, start[1] + (end[1] - start[1]) * part


def _line(wire: _Wire, busiest: int) -> str:
    edge, corners = wire.edge, wire.corners
    path = [f"M{_xy(corners[0])}"]
    for before, corner, after in zip(corners, corners[1:], corners[2:], strict=False):
        into, out = _towards(corner, before, _CORNER), _towards(corner, after, _CORNER)
        path.append(f"L{_xy(into)}Q{_xy(corner)} {_xy(out)}")
    (tip_x, tip_y), (x, y) = corners[-1], _towards(corners[-1], corners[-2], _ARROW)
    path.append(f"L{_xy((x, y))}")
    wing = 0.7 if edge.count else 0.45
    across_x, across_y = (tip_y - y) * wing, (tip_x - x) * wing
    head = (tip_x, tip_y), (x + across_x, y + across_y), (x - across_x, y - across_y)
    width = 1 + 4.5 * sqrt(edge.count / busiest) if edge.count else 1
    about = ", ".join(f"{decision} {count:,}" for decision, count in edge.decisions.items())
    return (
        f'<g class="edge {edge.tone if edge.count else "unused"}">'
        f"<title>{html_text(f'{edge.source} → {edge.target}: {about}')}</title>"
        f'<path d="{"".join(path)}" stroke-width="{width:.1f}"/>'
        f'<polygon points="{" ".join(map(_xy, head))}"/></g>'
    )


def _box(name: str, centre: Spot) -> str:
    x, y = centre
    return (
        f'<g class="stage{" end" if name == DONE else ""}"><title>{html_text(name)}</title>'
        f'<rect x="{x - _HALF_WIDTH}" y="{y - _HALF_HEIGHT}" width="{2 * _HALF_WIDTH}" '
        f'height="{2 * _HALF_HEIGHT}" rx="{_HALF_HEIGHT if name == DONE else 9}"/>'
        f'<text x="{x}" y="{y}">{html_text(one_line(name, _LONGEST_NAME))}</text></g>'
    )


def _label(wire: _Wire) -> str:
    (x, y), count = wire.label, wire.edge.count
    text = str(count) if count < 10_000 else f"{count // 1000}k"
    half = 7 + 3.7 * len(text)
    return (
        f'<g class="count {wire.edge.tone}"><rect x="{x - half:.1f}" y="{y - 10:.1f}" '
        f'width="{2 * half:.1f}" height="20" rx="10"/>'
        f'<text x="{x:.1f}" y="{y:.1f}">{text}</text></g>'
    )


def _xy(spot: Spot) -> str:
    return f"{spot[0]:.1f},{spot[1]:.1f}"

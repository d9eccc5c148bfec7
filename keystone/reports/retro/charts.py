"""Trends and timelines. Their text is HTML rather than SVG, so it keeps its size on a phone."""

from collections.abc import Callable, Sequence

from keystone.model.retro import MIN_SAMPLE, Mean, Point, Step, Timeline, Trend
from keystone.model.verdict import Result
from keystone.model.workflow import Builtin
from keystone.reports.page import html_text
from keystone.reports.retro import words
from keystone.reports.retro.traffic import tone_of
from keystone.text.clean import counted, one_line

RESULT_TONES: dict[str, str] = {
    Result.PASS: "good",
    Result.FAIL_BUG: "bad",
    Result.FAIL_SPEC: "warn",
    Result.BLOCKED: "idle",
}
_LETTERS: dict[str, str] = {Builtin.PLAN: "P"}
_MARKS = {"good": "✓", "bad": "✗", "warn": "!", "idle": "?"}  # colour is never the only sign


def verifies_chart(trend: Trend) -> str:
    tallest = max((sum(point.verify.values()) for point in trend.points), default=0)
    if not tallest:
        return ""
    columns = []
    for point in trend.points:
        counts = {result: count for result, count in point.verify.items() if count}
        about = ", ".join(f"{result} {count:,}" for result, count in counts.items())
        bars = "".join(
            f'<i class="{RESULT_TONES[result]}" style="height:{count / tallest:.1%}"></i>'
            for result, count in counts.items()
        )
        columns.append(f'<div title="{point.start}: {about}">{bars}</div>')
    plot = f'<div class="bars">{"".join(columns)}</div>'
    return _figure(f"Verifies by {trend.unit}", "", (f"{tallest:,}", "0"), plot, trend.points)


def mean_chart(
    title: str,
    trend: Trend,
    read: Callable[[Point], Mean | None],
    show: Callable[[float], str],
    *,
    span: float,
) -> str:
    """A line, whose scale covers at least `span` of its highest value, so that noise looks flat."""
    measured = {n: mean for n, point in enumerate(trend.points) if (mean := read(point))}
    if len(measured) < 2 or sum(mean.runs for mean in measured.values()) < MIN_SAMPLE:
        return ""
    means = {n: mean.mean for n, mean in measured.items()}
    least, most = min(means.values()), max(means.values())
    low = min(least, most * (1 - span))
    spots = {
        n: (100 * (n + 0.5) / len(trend.points), 100 * (most - mean) / ((most - low) or 1))
        for n, mean in means.items()
    }
    line = " ".join(f"{x:.1f},{y:.1f}" for x, y in spots.values())
    dots = "".join(
        f'<i style="left:{x:.1f}%;top:{y:.1f}%" '
        f'title="{trend.points[n].start}: {show(means[n])}"></i>'
        for n, (x, y) in spots.items()
    )
    plot = (
        '<div class="line"><svg viewBox="0 0 100 100" preserveAspectRatio="none" '
        f'aria-hidden="true"><polyline points="{line}"/></svg>{dots}</div>'
    )
    latest = f"latest: {show(means[max(means)])}"
    return _figure(title, latest, (show(most), show(low)), plot, trend.points)


def timeline(line: Timeline) -> str:
    block = line.block
    facts = [
        words.moment(block.began),
        words.duration(block.seconds),
        counted(block.loops, "loop"),
        "done" if block.done else "open",
    ]
    more = f'<li class="more">+{line.later_steps:,}</li>' if line.later_steps else ""
    return (
        f'<div class="block"><div><h3 title="{html_text(one_line(block.id))}">'
        f'{html_text(words.block_name(block))}</h3><p class="muted">{" · ".join(facts)}</p></div>'
        f'<ol class="steps">{"".join(map(_step, line.steps))}{more}</ol></div>'
    )


def _step(step: Step) -> str:
    tone = tone_of(step.stage, step.decision)
    letter = _LETTERS.get(step.stage, step.stage[:1].upper())
    about = one_line(f"{step.stage}: {step.decision}, after {words.duration(step.seconds)}")
    return (
        f'<li class="{tone}" style="flex-grow:{step.seconds + 1:.0f}" title="{html_text(about)}">'
        f"{html_text(letter)}{_MARKS.get(tone, '')}</li>"
    )


def _figure(
    title: str, aside: str, scale: tuple[str, str], plot: str, points: Sequence[Point]
) -> str:
    dates = dict.fromkeys((points[0].start, points[-1].start))
    return (
        f'<figure><figcaption><h3>{title}</h3><span class="muted">{aside}</span></figcaption>'
        f'<div class="scale"><span>{scale[0]}</span><span>{scale[1]}</span></div>{plot}'
        f'<div class="dates">{"".join(f"<span>{date}</span>" for date in dates)}</div></figure>'
    )

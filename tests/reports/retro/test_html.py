"""The page in a real browser, and users' text in every form."""

import html
import re

import pytest
from markdown_it import MarkdownIt

from keystone.reports.retro.text import retro_markdown, retro_text
from keystone.retro.page import retro_page
from tests.support.browser import probe
from tests.support.history import known_history

ODD = '<img src=x onerror="a()"> | *b* [c](d) `e` &amp;'
LONG = "tests/" + "long_" * 40

# The page may run no script, so a frame of a phone's width measures it from outside.
PROBE = """<iframe src="retro.html" style="width: 360px; border: 0; color-scheme: %s"
onload="const page = this.contentDocument, style = getComputedStyle(page.body);
document.querySelector('pre').textContent = JSON.stringify({
  overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
  colours: [style.backgroundColor, style.color],
  text: page.body.innerText,
  diagram: page.querySelector('.workflow').getBoundingClientRect().width,
  timelines: page.querySelectorAll('.steps').length,
  charts: page.querySelectorAll('figure').length})"></iframe><pre></pre>"""


@pytest.fixture(scope="module")
def log(tmp_path_factory):
    log = known_history(tmp_path_factory.mktemp("known"))
    log.add("gate " * 7, tier="full", coverage=88, test_seconds=5).block(ODD).add("code", skill=ODD)
    named = [f"{ODD}\x1b[31m\n", LONG]
    log.add("bug bug bug", reasons=named, failed_tests=named, flaky_tests=named, unproven=named)
    return log.add("waive", test=ODD).add("code", decision=ODD, next_skill=ODD)


@pytest.fixture(scope="module")
def retro(log):
    return log.retro("2w")


@pytest.fixture(scope="module")
def page(log, retro):
    return retro_page(retro, [log.root])


def test_the_page_loads_nothing_and_keeps_text_as_text(page):
    assert "default-src 'none'" in page
    assert not re.search(r"<(img|script|link|a)\b|url\(|@import|https?:|\x1b", page)
    assert html.escape(ODD) in page


def test_markdown_and_the_terminal_keep_text_as_text(retro):
    rendered = MarkdownIt().enable("table").render(retro_markdown(retro))
    assert not re.search(r"<(img|em|a)\b", rendered)
    assert f"<td>{ODD}</td>" in html.unescape(rendered)
    assert ODD in retro_text(retro) and "\x1b" not in retro_text(retro)


def test_a_few_runs_are_not_drawn_as_a_trend(tmp_path):
    few = known_history(tmp_path)
    page = retro_page(few.retro(), [tmp_path])
    assert "<polyline" not in page and "<td>85.0%</td>" in page


def brightness(colour):
    return sum(map(int, re.findall(r"\d+", colour))) / 3


@pytest.mark.toolchain("chromium")
@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_page_is_readable_on_a_phone(tmp_path, page, scheme):
    (tmp_path / "retro.html").write_text(page)
    seen = probe(tmp_path, PROBE % scheme)

    assert (seen["overflow"], seen["timelines"], seen["charts"]) == (0, 5, 3)
    assert seen["diagram"] > 250
    assert ODD in seen["text"]
    paper, ink = map(brightness, seen["colours"])
    assert (paper - ink if scheme == "light" else ink - paper) > 180

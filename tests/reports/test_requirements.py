import pytest

from keystone.model.requirements import Listed, Standing
from keystone.reports.requirements import requirements_html
from tests.support.browser import probe

ENTRIES = [
    Listed(
        "a.C1", "Bulk is <b>cheap</b>", "a", ("t::" + "x" * 200,), Standing.PROVEN, "Shop", True, ""
    ),
    Listed("a.C2", "Empty is free", "a", ("t::empty",), Standing.LOST, "Shop", True, ""),
    Listed("b.C1", "Bulk ships", "b", (), Standing.UNCHECKED, "Post", False, "seen by eye"),
]
PROBE = """<iframe src="page.html" style="width: 360px; border: 0" onload="
const page = this.contentDocument, form = page.querySelector('form');
const shown = (words, status) => {
  form.elements.words.value = words;
  form.elements.status.value = status;
  form.dispatchEvent(new Event('input'));
  return [...page.querySelectorAll('article p:first-child:not(.muted p)')]
    .filter((each) => each.checkVisibility()).map((each) => each.textContent);
};
document.querySelector('pre').textContent = JSON.stringify([
  page.documentElement.scrollWidth - page.documentElement.clientWidth,
  shown('BULK', ''), shown('shop bulk', ''), shown('', 'lost'), shown('', 'no test')])
"></iframe><pre></pre>"""


@pytest.mark.toolchain("chromium")
def test_the_page_filters_by_words_and_status_on_a_phone(tmp_path):
    (tmp_path / "page.html").write_text(requirements_html(ENTRIES))
    cheap, free, ships = (each.text for each in ENTRIES)
    assert probe(tmp_path, PROBE) == [0, [cheap, ships], [cheap], [free], [ships]]

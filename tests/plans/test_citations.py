import pytest

from keystone.model.citations import Citation
from keystone.plans.citations import find_citations, parse_citation


@pytest.mark.parametrize(
    ("written", "wanted"),
    [
        ('README.md:3-5 "a `b` c"', Citation("README.md", (3, 5), None, "a `b` c")),
        (
            "`src/a.py:7` `total` `return x * 2`",
            Citation("src/a.py", (7, 7), "total", "return x * 2"),
        ),
        ('a.py#L2-L4 (Cart.add): "say \\"hi\\""', Citation("a.py", (2, 4), "Cart.add", 'say "hi"')),
        ("`a.py`, lines 2–4, in add: “x”", Citation("a.py", (2, 4), "add", "x")),
        ("Makefile:9 `check`", Citation("Makefile", (9, 9), None, "check")),
        ('`my docs/a b.md:1` "x"', Citation("my docs/a b.md", (1, 1), None, "x")),
        ('app/[id]/page.tsx:1 "x"', Citation("app/[id]/page.tsx", (1, 1), None, "x")),
        ("see above", None),
    ],
)
def test_a_cite_line(written, wanted):
    assert parse_citation(written) == wanted


def test_several_in_free_text():
    assert find_citations('`a/b.py:1-2` `f()` "x = 1"; and c.py:9 `y = "2"`') == (
        Citation("a/b.py", (1, 2), "f()", "x = 1"),
        Citation("c.py", (9, 9), None, 'y = "2"'),
    )


def test_commentary_is_not_a_quote():
    assert find_citations('`a.py:4` makes sure that "all is well"') == (Citation("a.py", (4, 4)),)


@pytest.mark.parametrize(
    "text", ["`os.path` e.g. and/or v1.2", "https://example.com/a.html", '"a/b.py"']
)
def test_not_every_dotted_name_is_a_file(text):
    assert find_citations(text) == ()

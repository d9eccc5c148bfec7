from keystone.ecosystems.python.statements import statements_in

SOURCE = '''\
"""Not a statement."""
if TYPE_CHECKING:
    import os
@cache
def price(
    item,
):
    amount: int
    try:
        return lookup(
            item)
    except KeyError:  # pragma: no cover
        return 0
    match item:
        case 1:
            pass
'''


def test_statements_span_their_own_lines_and_leave_out_what_cannot_run(tmp_path):
    (tmp_path / "a.py").write_text(SOURCE)
    spans = {line: list(span) for line, span in statements_in(tmp_path / "a.py").items()}
    assert spans == {5: [4, 5, 6, 7], 9: [9], 10: [10, 11], 14: [14], 16: [16]}


def test_a_file_that_does_not_parse_has_none(tmp_path):
    (tmp_path / "a.py").write_text("def (")
    assert statements_in(tmp_path / "a.py") == {}

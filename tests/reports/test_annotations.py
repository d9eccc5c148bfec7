import re

from hypothesis import example, given
from hypothesis import strategies as st
from msgspec.structs import replace

from keystone.model.citations import Citation
from keystone.model.results import Frame, LoadError
from keystone.model.verdict import Finding
from keystone.reports.annotations import (
    Annotation,
    failure_annotations,
    receipt_annotations,
    workflow_command,
)
from tests.support.receipts import FAILING, FILE, HOSTILE, PASSING, RED, WAIVED


def test_the_deciding_reason_comes_first_and_a_failure_points_at_its_own_line():
    reason, failure = receipt_annotations(FAILING)
    assert reason.title == "Keystone: test_failed"
    assert reason.message.endswith("\nfix: Fix the code.")
    assert failure == Annotation("error", RED.id, RED.message, FILE, 9)


def test_a_failure_without_a_trace_points_at_its_declaration():
    (failure,) = failure_annotations([replace(RED, trace=())])
    assert (failure.file, failure.line) == (FILE, 8)


def test_an_error_without_a_file_points_at_the_last_line_it_reached():
    (error,) = failure_annotations(
        [], [LoadError("boom", trace=(Frame("a.py", 1), Frame("b.py", 2)))]
    )
    assert (error.file, error.line) == ("b.py", 2)


def test_a_pass_has_no_errors_even_with_a_waived_failure():
    assert receipt_annotations(WAIVED) == []


def test_a_finding_is_a_warning_at_its_citation():
    finding = Finding("assertions_changed", "it changed", evidence=Citation(FILE, (3, 5)))
    assert receipt_annotations(replace(PASSING, findings=(finding,))) == [
        Annotation("warning", "Keystone: assertions_changed", "it changed", FILE, 3)
    ]


def test_a_command_is_escaped_as_the_runner_unescapes_it():
    annotation = Annotation("error", "a::b,c 5%", "100%0A\r\nnext: x,y", "d,e.py", 3)
    assert workflow_command(annotation) == (
        "::error title=a%3A%3Ab%2Cc 5%25,file=d%2Ce.py,line=3::100%250A%0Anext: x,y"
    )


@given(st.text())
@example(HOSTILE)
def test_no_text_can_add_a_property_or_a_line(text):
    command = workflow_command(Annotation("error", f"t{text}", text, f"f{text}", 1))
    assert len(command.splitlines()) == 1
    assert re.match(r"::error title=[^:,]+,file=[^:,]+,line=1::", command)

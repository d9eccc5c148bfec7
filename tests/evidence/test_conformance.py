from msgspec.structs import replace

from keystone.evidence.conformance import (
    assess,
    cited_paths,
    conformance_findings,
    conformance_reasons,
)
from keystone.model.citations import Citation
from keystone.model.conformance import AuditRow, ConformanceReport, Disposition, Unreconciled
from keystone.model.verdict import Code

ACCEPTED = Unreconciled("S-004", "Diverged", Disposition.ACCEPTED, "too dear")
REPORT = ConformanceReport(
    "a.conformance.md",
    rows=(
        AuditRow("S-001", "Conformed", citations=(Citation("a.py", (1, 1), quote="one"),)),
        AuditRow("S-002", "Conformed", citations=(Citation("a.py", (1, 1), quote="two"),)),
        AuditRow("S-003", "Conformed", citations=(Citation("b.py", (1, 1), quote="three"),)),
    ),
    unreconciled=(ACCEPTED,),
)
FILES = {"a.py": "one\ntwo\n", "b.py": None}


def test_says_why_nothing_was_assessed():
    assert assess(None, None, {}).not_assessed == "not assessed: no spec supplied"
    assert assess("a.md", None, {}).not_assessed == "not assessed: a.md has no conformance report"


def test_stale_citations_are_findings_and_are_not_repointed():
    conformance = assess("a.md", REPORT, FILES)
    drifted, gone = conformance_findings(conformance)
    assert cited_paths(REPORT) == ("a.py", "b.py")
    assert (drifted.kind, drifted.where) == ("citation_drifted", "a.py:1")
    assert "line 2" in drifted.defect
    assert (gone.kind, conformance.unsupported) == ("citation_gone", ("S-003",))


def test_an_accepted_item_is_listed_and_fails_nothing():
    conformance = assess("a.md", REPORT, FILES)
    assert (conformance.unreconciled, conformance_reasons(conformance)) == ((ACCEPTED,), ())


def test_an_item_to_fix_fails():
    report = replace(
        REPORT, unreconciled=(ACCEPTED, Unreconciled("S-005", "Not-built", Disposition.FIX))
    )
    (reason,) = conformance_reasons(assess("a.md", report, FILES))
    assert (reason.code, reason.subjects) == (Code.CONFORMANCE_FIX, ("S-005",))

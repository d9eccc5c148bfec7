"""A receipt as JUnit XML, with a suite each for the verdict, the criteria and the tests."""

from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from keystone.model.receipt import Receipt
from keystone.model.results import Status
from keystone.reports.cases import Case, Group, facts, receipt_cases
from keystone.text.clean import printable


def junit_xml(receipt: Receipt) -> str:
    cases = receipt_cases(receipt)
    root = Element("testsuites", name="keystone", time=f"{receipt.duration:.3f}")
    root.attrib |= _totals(cases)
    for group in Group:
        if members := [case for case in cases if case.group is group]:
            root.append(_suite(receipt, group, members))
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'


def _suite(receipt: Receipt, group: Group, cases: Sequence[Case]) -> Element:
    suite = Element("testsuite", {"name": f"keystone.{group}", **_totals(cases)})
    suite.set("time", f"{sum(case.test.duration for case in cases if case.test):.3f}")
    suite.set("timestamp", printable(receipt.created).removesuffix("Z"))
    properties = SubElement(suite, "properties")
    for name, value in facts(receipt).items():
        SubElement(properties, "property", name=f"keystone.{name}", value=value)
    suite.extend(map(_case, cases))
    return suite


def _case(case: Case) -> Element:
    element = Element("testcase", classname=f"keystone.{case.group}", name=case.name)
    element.set("time", f"{case.test.duration if case.test else 0:.3f}")
    if case.test and case.test.file:
        file = printable(case.test.file)
        element.attrib |= {"classname": file, "name": case.name.removeprefix(f"{file}::")}
        element.set("file", file)
        if case.test.line:
            element.set("line", str(case.test.line))
    if tag := _outcome(case):
        SubElement(element, tag, message=case.message.partition("\n")[0]).text = case.message
    return element


def _outcome(case: Case) -> str | None:
    if case.status is Status.FAILED:
        return "error" if case.blocked else "failure"
    return "skipped" if case.status is Status.SKIPPED else None


def _totals(cases: Sequence[Case]) -> dict[str, str]:
    outcomes = [_outcome(case) for case in cases]
    return {
        "tests": str(len(cases)),
        "failures": str(outcomes.count("failure")),
        "errors": str(outcomes.count("error")),
        "skipped": str(outcomes.count("skipped")),
    }

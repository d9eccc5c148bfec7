"""Wording what the comparison found, less what waivers accept."""

import shlex
from collections import defaultdict
from collections.abc import Sequence

from msgspec import Struct

from keystone.evidence.matching import plain_name, spellings
from keystone.model.baseline import Comparison, Terms
from keystone.model.citations import Citation
from keystone.model.plans import Waiver
from keystone.model.sources import Setting, SourceTest
from keystone.model.verdict import Code, Finding, Reason
from keystone.text.clean import listed, one_line, printable

MAX_DETAIL = 500
MAX_NAMES = 120  # characters in a command; for more, a flag stands for them all
MAX_APART = 3  # more tests of one file than this, changed in one way, are told as one

_TOLD_WITH = {"test_replaced": "assertions_changed"}


class Alarm(Struct, frozen=True):
    """What became of one test. `kind` is a reason's code, or the name of a finding."""

    kind: Code | str
    test: SourceTest  # as it was
    was: str
    now: str
    new: SourceTest | None = None
    ids: tuple[str, ...] = ()  # of the results that it is about, which a waiver may name

    @property
    def subject(self) -> str:
        """Today's name where behaviour changed, since a criterion may link it."""
        test = self.new if self.new and self.kind == Code.BEHAVIOUR_CHANGED else self.test
        return test.key if test.file else self.ids[0]

    def is_named(self, name: str) -> bool:
        tests = filter(None, (self.test, self.new))
        return name in self.ids or any(name in spellings(x.file, x.groups, x.name) for x in tests)


def worded(alarms: Sequence[Alarm], terms: Terms) -> Comparison:
    """One finding of each kind, since one change is the cause of all its cases."""
    needed: dict[Waiver, None] = {}
    alike: dict[tuple[Code, str, str, str], list[Alarm]] = defaultdict(list)
    noted: dict[str, list[Alarm]] = defaultdict(list)
    changed: list[Alarm] = []
    for alarm in alarms:
        if accepted := [x for x in terms.waivers if alarm.is_named(plain_name(x.test))]:
            needed |= dict.fromkeys(accepted)
        elif alarm.kind is Code.BEHAVIOUR_CHANGED:
            (changed if terms.strict else noted[alarm.kind]).append(alarm)
        elif isinstance(alarm.kind, Code):
            alike[alarm.kind, alarm.test.file, alarm.was, alarm.now].append(alarm)
        else:
            noted[_TOLD_WITH.get(alarm.kind, alarm.kind)].append(alarm)
    reasons = []
    for (code, *_), group in sorted(alike.items(), key=lambda item: item[0][0] != Code.TEST_LOST):
        parts = [group] if len(group) > MAX_APART else [[alarm] for alarm in group]
        reasons += [_reason(code, part) for part in parts]
    reasons += _changed_behaviour(changed)
    return Comparison(tuple(reasons), tuple(map(_finding, noted.values())), tuple(needed))


def settings_findings(added: list[Setting], removed: list[Setting]) -> tuple[Finding, ...]:
    """One for each file."""
    findings = []
    for path in sorted({setting.file for setting in added + removed}):
        new, old = ([x for x in settings if x.file == path] for settings in (added, removed))
        changes = [
            f"{verb} {listed([f'`{x.name} {x.value}`' for x in settings], 2)}"
            for verb, settings in (("added", new), ("removed", old))
            if settings
        ]
        defect = f"The settings that choose tests changed in {path}: {'; '.join(changes)}."
        first = (new or old)[0]
        cited = (
            Citation(path, (first.line, first.line), first.name, first.quote)
            if new
            else Citation(path, absent=first.quote, search=f"`{first.name}` in {path}")
        )
        findings.append(
            Finding("runner_settings_changed", one_line(defect, MAX_DETAIL), cited.where, cited)
        )
    return tuple(findings)


def _sentence(subject: str, alarm: Alarm) -> str:
    return one_line(f"{subject} {alarm.was}{alarm.now and '; now '}{alarm.now}.", MAX_DETAIL)


def _reason(code: Code, alarms: list[Alarm]) -> Reason:
    first, subjects = alarms[0], tuple(alarm.subject for alarm in alarms)
    subject = first.subject
    fix = f"Restore it, or run: keystone plan waive {shlex.quote(subject)} --reason ..."
    if len(alarms) > 1:
        place = first.test.file and f" in {first.test.file}"
        subject = f"Each of {listed([alarm.test.name for alarm in alarms])}{place}"
        fix = "Restore them, or run: keystone plan waive TEST... --reason ... (TEST may be a file)"
    return Reason(code, _sentence(subject, first), one_line(fix, MAX_DETAIL), subjects)


def _changed_behaviour(alarms: list[Alarm]) -> list[Reason]:
    fix = f"Restore the old behaviour. {_to_accept(alarms)}"
    return [
        Reason(Code.BEHAVIOUR_CHANGED, _sentence(x.subject, x), fix, (x.subject,)) for x in alarms
    ]


def _to_accept(alarms: list[Alarm]) -> str:
    names = printable(shlex.join(dict.fromkeys(alarm.subject for alarm in alarms)))
    names = names if len(names) <= MAX_NAMES else "--behaviour-changed"
    waive = f"keystone plan waive {names} --reason ..."
    return f"If it is meant: {waive} (or `keystone plan link ID --behaviour-changed`)"


def _finding(alarms: list[Alarm]) -> Finding:
    alarm, *others = alarms
    if test := alarm.new:
        cited = Citation(test.file, test.lines, test.name, test.heading.strip())
    else:
        search = f"the tests of {alarm.test.file or 'this run'}, then any test with the same body"
        cited = Citation(alarm.test.file or ".", absent=alarm.subject, search=search)
    defect, *details = (_sentence(each.subject, each) for each in alarms)
    details = [defect, *details] if others else []
    if others:
        defect += " " + one_line(f"Likewise {listed([x.test.name for x in others])}.", MAX_DETAIL)
    fix = _to_accept(alarms) if alarm.kind == Code.BEHAVIOUR_CHANGED else ""
    subjects = tuple(each.subject for each in alarms)
    return Finding(str(alarm.kind), defect, cited.where, cited, subjects, tuple(details), fix)

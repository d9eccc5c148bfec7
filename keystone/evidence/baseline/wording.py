"""Wording what the comparison found, less what waivers accept."""

import shlex
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from keystone.evidence.matching import plain_name, spellings
from keystone.model.baseline import Comparison
from keystone.model.citations import Citation
from keystone.model.plans import Waiver
from keystone.model.sources import Setting, SourceTest
from keystone.model.verdict import Code, Finding, Reason
from keystone.text.clean import listed, one_line

MAX_DETAIL = 500
MAX_APART = 3  # more tests of one file than this, changed in one way, are told as one


@dataclass(frozen=True)
class Alarm:
    """What became of one test. `kind` is a reason's code, or the name of a finding."""

    kind: Code | str
    test: SourceTest  # as it was
    was: str
    now: str
    new: SourceTest | None = None
    ids: tuple[str, ...] = ()  # of the results that it is about, which a waiver may name

    @property
    def subject(self) -> str:
        return self.test.key if self.test.file else self.ids[0]

    def is_named(self, name: str) -> bool:
        tests = filter(None, (self.test, self.new))
        return name in self.ids or any(name in spellings(x.file, x.groups, x.name) for x in tests)


def worded(alarms: Sequence[Alarm], waivers: Sequence[Waiver]) -> Comparison:
    needed: dict[Waiver, None] = {}
    alike: dict[tuple[Code, str, str, str], list[Alarm]] = defaultdict(list)
    noted: dict[tuple[str, str], list[Alarm]] = defaultdict(list)
    for alarm in alarms:
        if accepted := [waiver for waiver in waivers if alarm.is_named(plain_name(waiver.test))]:
            needed |= dict.fromkeys(accepted)
        elif isinstance(alarm.kind, Code):
            alike[alarm.kind, alarm.test.file, alarm.was, alarm.now].append(alarm)
        else:
            noted[alarm.kind, alarm.test.file].append(alarm)
    reasons = []
    for (code, *_), group in sorted(alike.items(), key=lambda item: item[0][0] != Code.TEST_LOST):
        reasons += [_reason(code, part) for part in _told_together(group)]
    findings = [_finding(part) for group in noted.values() for part in _told_together(group)]
    return Comparison(tuple(reasons), tuple(findings), tuple(needed))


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


def _told_together(alarms: list[Alarm]) -> list[list[Alarm]]:
    return [alarms] if len(alarms) > MAX_APART else [[alarm] for alarm in alarms]


def _sentence(subject: str, alarm: Alarm) -> str:
    return one_line(f"{subject} {alarm.was}{alarm.now and '; now '}{alarm.now}.", MAX_DETAIL)


def _reason(code: Code, alarms: list[Alarm]) -> Reason:
    first, subjects = alarms[0], tuple(alarm.subject for alarm in alarms)
    if len(alarms) == 1:
        fix = f"Restore it, or run: keystone plan waive {shlex.quote(first.subject)} --reason ..."
        return Reason(code, _sentence(first.subject, first), one_line(fix, MAX_DETAIL), subjects)
    names = listed([alarm.test.name for alarm in alarms])
    place = first.test.file and f" in {first.test.file}"
    fix = "Restore them, or run: keystone plan waive TEST --reason ... (TEST may be a whole file)"
    return Reason(code, _sentence(f"Each of {names}{place}", first), fix, subjects)


def _finding(alarms: list[Alarm]) -> Finding:
    alarm, *others = alarms
    test = alarm.new
    if test:
        cited = Citation(test.file, test.lines, test.name, test.heading.strip())
    else:
        search = f"the tests of {alarm.test.file or 'this run'}, then any test with the same body"
        cited = Citation(alarm.test.file or ".", absent=alarm.subject, search=search)
    defect = _sentence(alarm.subject, alarm)
    if others:
        defect += " " + one_line(f"Likewise {listed([x.test.name for x in others])}.", MAX_DETAIL)
    return Finding(alarm.kind, defect, cited.where, cited)

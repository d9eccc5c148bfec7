"""What a plan and its contract say together, and whether that has moved."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from difflib import SequenceMatcher
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from keystone.model.block import Block, SealedCommand
from keystone.model.plans import Contract, ContractRow, Criterion, Link, LinkKind, Plan
from keystone.model.verdict import Code, Reason
from keystone.text.clean import listed
from keystone.text.digest import digest

_AMEND = "Restore it, or amend the plan with `keystone plan approve`."
_SAME_WORDING = 0.8


class Agreement(Struct, frozen=True, dict=True):
    plan: Plan | None
    contract: Contract

    @property
    def planned(self) -> tuple[Criterion, ...]:
        return tuple(x for x in self.plan.criteria if not x.later) if self.plan else ()

    @property
    def later(self) -> tuple[Criterion, ...]:
        return tuple(x for x in self.plan.criteria if x.later) if self.plan else ()

    @cached_property
    def criteria(self) -> tuple[Criterion, ...]:
        """The plan's criteria and the contract's scenarios, each with all of its links."""
        rows: dict[str, list[Link]] = defaultdict(list)
        for row in self.contract.rows:
            rows[row.criterion.casefold()].append(row.link)
        return tuple(
            replace(each, links=tuple(dict.fromkeys((*each.links, *rows[each.id.casefold()]))))
            for each in (*self.planned, *self.contract.scenarios)
        )

    def find(self, criterion_id: str) -> Criterion | None:
        wanted = criterion_id.casefold()
        return next((each for each in self.criteria if each.id.casefold() == wanted), None)

    def digest(self) -> str:
        """Blind to layout, order, ticks and prose."""
        criteria = (
            digest(each.id, *_wording(each), *sorted(f"{x.kind} {x.target}" for x in each.links))
            for each in self.criteria
        )
        waivers = (digest(waiver.test, waiver.reason) for waiver in self.contract.waivers)
        rows = (row.criterion.casefold() for row in self.contract.rows)
        return digest(*sorted((*criteria, *waivers, *rows)), self.contract.exception or "")


def inconsistencies(agreement: Agreement) -> list[Reason]:
    uses = Counter(each.id.casefold() for each in (*agreement.criteria, *agreement.later))
    twice = sorted({each.id for each in agreement.criteria if uses[each.id.casefold()] > 1})
    named = {row.criterion for row in agreement.contract.rows}
    unknown = sorted(name for name in named if name.casefold() not in uses)
    reasons = []
    if twice:
        detail = f"more than one criterion has the id {listed(twice)}"
        reasons.append(Reason(Code.PLAN_INCONSISTENT, detail, "Renumber them.", tuple(twice)))
    if unknown:
        detail = f"the contract names {listed(unknown)}, which the plan lacks"
        fix = "Remove those rows, or add the criteria to the plan."
        reasons.append(Reason(Code.PLAN_INCONSISTENT, detail, fix, tuple(unknown)))
    return reasons


def differences(
    before: Sequence[Criterion],
    now: Agreement,
    is_renamed: Callable[[Link, Criterion], bool] = lambda link, criterion: False,
) -> dict[str, str]:
    """How each criterion differs, by id. Adding a link or a scenario only asks for more proof."""
    current = {each.id: each for each in now.criteria}
    found = {}
    for old in before:
        new = current.get(old.id)
        if new is None:
            is_later = any(each.id == old.id for each in now.later)
            found[old.id] = "was left for later" if is_later else "was removed"
        elif _wording(new) != _wording(old):
            found[old.id] = "was reworded" if new.text != old.text else _retagged(old, new)
        elif lost := [x for x in _dropped(old, new) if not is_renamed(x, new)]:
            found[old.id] = f"lost its link to `{lost[0].target}`"
    known = {each.id for each in before}
    return found | {each.id: "was added" for each in now.planned if each.id not in known}


def described(changes: dict[str, str]) -> str:
    return listed([f"{name} {change}" for name, change in changes.items()])


def plan_changed(changes: dict[str, str]) -> list[Reason]:
    detail = f"since the plan was approved, {described(changes)}"
    return [Reason(Code.PLAN_CHANGED, detail, _AMEND, tuple(changes))] if changes else []


def command_changes(sealed: Iterable[SealedCommand], now: Iterable[SealedCommand]) -> list[Reason]:
    """A command that appears where there was none is no change."""
    current = {command.suite: command for command in now}
    digests = {command.digest for command in current.values()}
    others = listed([f"`{command.shown}`" for command in current.values()]) or "none"
    reasons = []
    for old in sealed:
        if old.digest not in digests:
            new = f"`{current[old.suite].shown}`" if old.suite in current else others
            detail = f"the test command was `{old.shown}` at approval, and is now {new}"
            reasons.append(Reason(Code.COMMAND_CHANGED, detail, _AMEND))
    return reasons


def has_moved_on(block: Block, now: Agreement) -> bool:
    """Whether the plan is no longer the one that a closed block was reviewed on."""
    reviewed = {(each.id, each.text) for each in block.reviewed}
    return block.closed and reviewed != {(each.id, each.text) for each in now.criteria}


def rows_for_other_wording(then: Agreement, now: Agreement) -> tuple[ContractRow, ...]:
    texts = [{each.id.casefold(): each.text for each in side.planned} for side in (then, now)]
    return tuple(
        row
        for row in then.contract.rows
        if texts[0].get(name := row.criterion.casefold()) not in (None, texts[1].get(name))
    )


def is_same_work(then: Sequence[Criterion], now: Sequence[Criterion]) -> bool:
    """Whether a plan is an edit of an earlier one, rather than the next piece of work."""
    earlier = {each.id: each.text for each in then}
    alike = sum(
        each.text == earlier[each.id]
        or SequenceMatcher(None, earlier[each.id], each.text).ratio() >= _SAME_WORDING
        for each in now
        if each.id in earlier
    )
    return alike * 2 > min(len(then), len(now))


def without(contract: Contract, entries: Contract) -> Contract:
    rows, scenarios = set(entries.rows), {(each.id, each.text) for each in entries.scenarios}
    return Contract(
        tuple(row for row in contract.rows if row not in rows),
        tuple(each for each in contract.scenarios if (each.id, each.text) not in scenarios),
        tuple(waiver for waiver in contract.waivers if waiver not in entries.waivers),
        None if contract.exception == entries.exception else contract.exception,
    )


def setting_aside(agreement: Agreement, ids: Collection[str]) -> Agreement:
    """As if these criteria were tagged (later)."""
    if not (ids and (plan := agreement.plan)):
        return agreement
    criteria = tuple(replace(x, later=True) if x.id in ids else x for x in plan.criteria)
    return replace(agreement, plan=replace(plan, criteria=criteria))


def must_fail_first(criterion: Criterion) -> bool:
    return not (criterion.keep or criterion.manual or criterion.minor)


def _wording(criterion: Criterion) -> tuple[str, str]:
    return criterion.text, f"{criterion.keep} {criterion.manual} {criterion.minor}"


def _retagged(old: Criterion, new: Criterion) -> str:
    changed = (x for x in ("keep", "manual", "minor") if getattr(old, x) != getattr(new, x))
    return " and ".join(f"is {'now' if getattr(new, x) else 'no longer'} ({x})" for x in changed)


def _dropped(old: Criterion, new: Criterion) -> list[Link]:
    """A citation may be corrected, since the lines that it points at move."""
    return [link for link in old.links if link.kind is not LinkKind.CITE and link not in new.links]

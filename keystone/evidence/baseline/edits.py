"""How a test's own code differs from what it was."""

from dataclasses import dataclass

from keystone.evidence.baseline.assertions import Helpers
from keystone.model.sources import WILDCARD, Snippet, SourceTest
from keystone.text.clean import listed


@dataclass(frozen=True)
class Edit:
    was: str
    now: str


def pinned_edit(old: SourceTest, new: SourceTest) -> Edit | None:
    """Any change but a new name, place, tag or row."""
    if old.body != new.body:
        return _assertion_edit(old, new) or _value_edit(old, new) or Edit("", "its code differs")
    if gone := _lacking(old.rows, new.rows):
        return _edit("had the case", gone, "has", _lacking(new.rows, old.rows), "it is gone")
    left_behind = old.file != new.file and not (new.helper_assertions or new.helper_values)
    if left_behind or not set(new.imported) <= set(old.imported):
        return None  # its helpers are in another file now, where we do not follow them
    if _lost_helper_assertions(old, new):
        return Edit("", "a helper that it calls asserts something else")
    values = set(old.values + old.helper_values).difference(new.values, new.helper_values)
    return Edit(f"used {_shown(sorted(values))}", "it does not") if values else None


def weakening(old: SourceTest, new: SourceTest, gained: set[str], delegated: bool) -> Edit | None:
    """A change to what it checks, unless that moved to a helper, a table or another test."""
    values = set(old.values).difference(new.values, new.helper_values)
    values_moved = all(f"value {value}" in gained for value in values)
    gone = [
        each
        for each in _lacking(old.assertions, new.assertions)
        if each.digest not in new.helper_assertions
    ]
    moved = values_moved and (
        delegated
        or len(new.rows) > len(old.rows) == 0
        or all(f"assertion {each.digest}" in gained for each in gone)
    )
    if gone and not moved:
        return _assertion_edit(old, new)
    rows = [row for row in _lacking(old.rows, new.rows) if f"row {row.digest}" not in gained]
    if rows and new.body == old.body:
        return _edit("had the case", rows, "has", _lacking(new.rows, old.rows), "it is gone")
    if not values_moved:
        return _value_edit(old, new)
    if new.body == old.body and new.helper_assertions:
        return pinned_edit(old, new) if _lost_helper_assertions(old, new) else None
    return None


def shadowing(old: SourceTest, then: Helpers, new: SourceTest) -> Edit | None:
    """Its own file now defines a function that used to be the product's."""
    names = set(old.imported).difference(new.imported) if old.body == new.body else set()
    if name := min((name for name in names if not then.knows(name)), default=""):
        return Edit(f"called `{name}` from outside its file", f"its file defines `{name}`")
    return None


def loosening(old: SourceTest, new: SourceTest) -> Edit | None:
    """A change around its assertions that may keep them from failing it."""
    if names := set(old.awaited).intersection(new.calls).difference(new.awaited):
        return Edit(f"awaited `{min(names)}`", "it does not")
    if names := set(new.patched).difference(old.patched):
        return Edit("", f"it runs with `{min(names)}` mocked")
    if len(new.wrappers) > len(old.wrappers):
        return Edit(
            "",
            f"it is wrapped by {_quotes(_lacking(new.wrappers, old.wrappers) or [*new.wrappers])}",
        )
    if (
        new.body == old.body
        and new.helper_bodies
        and set(old.helper_bodies) - set(new.helper_bodies)
    ):
        return Edit("", "a helper or a fixture that it calls has changed")
    return None


def emptying(old: SourceTest) -> Edit:
    was = f"asserted {_quotes(list(old.assertions))}" if old.assertions else "asserted by a helper"
    return Edit(was, "it has no assertion that can fail")


def _lost_helper_assertions(old: SourceTest, new: SourceTest) -> bool:
    return not set(old.helper_assertions) <= set(new.helper_assertions)


def _assertion_edit(old: SourceTest, new: SourceTest) -> Edit | None:
    gone = _lacking(old.assertions, new.assertions)
    added = _lacking(new.assertions, old.assertions)
    if gone and [each.text for each in gone] == [each.text for each in added]:
        return Edit(f"asserted {_quotes(gone)}", "it does so under other conditions")
    if gone:
        return _edit("asserted", gone, "asserts", added, "it does not")
    return Edit("", f"it also asserts {_quotes(added)}") if added else None


def _value_edit(old: SourceTest, new: SourceTest) -> Edit | None:
    gone, added = (sorted(set(a.values) - set(b.values)) for a, b in ((old, new), (new, old)))
    now = f"it uses {_shown(added)}" if added else "it does not"
    return Edit(f"used {_shown(gone)}", now) if gone else None


def _edit(did: str, gone: list[Snippet], does: str, added: list[Snippet], otherwise: str) -> Edit:
    return Edit(f"{did} {_quotes(gone)}", f"it {does} {_quotes(added)}" if added else otherwise)


def _lacking(these: tuple[Snippet, ...], there: tuple[Snippet, ...]) -> list[Snippet]:
    present = set(there)
    return [each for each in these if each not in present]


def _quotes(snippets: list[Snippet]) -> str:
    return listed([f"`{each.text}`" for each in snippets], 1)


def _shown(values: list[str]) -> str:
    return listed([repr("".join(value.partition(WILDCARD)[:2])) for value in values], 2)

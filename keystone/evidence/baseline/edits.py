"""How a test's own code differs from what it was."""

from msgspec import Struct

from keystone.evidence.baseline.assertions import Helpers
from keystone.model.sources import WILDCARD, Snippet, SourceTest
from keystone.text.clean import listed

_NOTHING = {"None", "nil", "null", "undefined"}
_PLAIN_VALUES = {*_NOTHING, "True", "true", "0", ""}  # what a loose assertion compares with


class Edit(Struct, frozen=True):
    was: str
    now: str


def pinned_edit(old: SourceTest, new: SourceTest) -> Edit | None:
    """Any change but a new name, place, tag or row."""
    if old.body != new.body:
        return _assertion_edit(old, new) or _value_edit(old, new) or Edit("", "its code differs")
    if edit := _row_edit(old, new):
        return edit
    left_behind = old.file != new.file and not (new.helper_assertions or new.helper_values)
    if left_behind or not set(new.imported) <= set(old.imported):
        return None  # its helpers are in another file now, where we do not follow them
    if not set(old.helper_assertions) <= set(new.helper_assertions):
        return Edit("", "a helper that it calls asserts something else")
    values = set(old.values + old.helper_values).difference(new.values, new.helper_values)
    return Edit(f"used {_shown(sorted(values))}", "it does not") if values else None


def differs(old: SourceTest, new: SourceTest) -> bool:
    """Whether its code, its cases or the helpers in its file are not what they were."""
    same = (old.body, old.values, old.helper_bodies) == (new.body, new.values, new.helper_bodies)
    return not same or bool(_lacking(old.rows, new.rows))


def described(old: SourceTest, new: SourceTest) -> Edit | None:
    """The old and the new expectation."""
    if _lacking(old.assertions, new.assertions):
        return _assertion_edit(old, new)
    return _row_edit(old, new) or _value_edit(old, new) or pinned_edit(old, new)


def checks_less(old: SourceTest, new: SourceTest, gained: set[str]) -> bool:
    """Whether an assertion or a value is gone, with nothing in its place."""
    then, now = ({*(x.digest for x in t.assertions), *t.helper_assertions} for t in (old, new))
    if now < then and not all(f"assertion {digest}" in gained for digest in then - now):
        return bool(new.helper_assertions) or len(new.assertions) < len(old.assertions)
    added = set(new.values).difference(old.values, _PLAIN_VALUES)
    return not (added or then <= now) and checks_otherwise(old, new, gained)


def checks_otherwise(old: SourceTest, new: SourceTest, gained: set[str]) -> bool:
    """Whether a value is gone, and is no part of a longer one or of another test."""
    added = [*set(new.values).difference(old.values)]
    return any(
        f"value {value}" not in gained and (value.isdigit() or not any(value in x for x in added))
        for value in set(old.values).difference(new.values, new.helper_values)
        if value not in _NOTHING or not added
    )


def shadowing(old: SourceTest, then: Helpers, new: SourceTest) -> Edit | None:
    """Its own file now defines a function that used to be the product's."""
    names = set(old.imported).difference(new.imported) if old.body == new.body else set()
    if name := min((name for name in names if not then.knows(name)), default=""):
        return Edit(f"called `{name}` from outside its file", f"its file defines `{name}`")
    return None


def loosening(old: SourceTest, new: SourceTest) -> Edit | None:
    """A change around a pinned test that may keep it from failing."""
    if names := set(new.patched).difference(old.patched):
        return Edit("", f"it runs with `{min(names)}` mocked")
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


def _row_edit(old: SourceTest, new: SourceTest) -> Edit | None:
    gone, added = _lacking(old.rows, new.rows), _lacking(new.rows, old.rows)
    return _edit("had the case", gone, "has", added, "it is gone") if gone else None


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

"""Joining each test to the helpers, fixtures and constants in its file."""

from collections.abc import Callable, Iterable

from keystone.ecosystems.sources.protocol import Code, Draft, Outline, Scope, digest, snippet
from keystone.model.sources import ALWAYS, Snippet, SourceTest, TestFile
from keystone.text.words import sounds_like_check

MAX_HEADING = 400


def assemble(path: str, file_digest: str, source: str, outline: Outline) -> TestFile:
    lines = source.split("\n")
    tests = tuple(_test(path, lines, draft, outline) for draft in outline.tests)
    reached = {name: _reached([name], outline, _calls) for name in outline.helpers}
    helpers = {name: any(map(_may_assert, codes)) for name, codes in reached.items()}
    skipping = [name for name, codes in reached.items() if any(map(_markers, codes))]
    patches = {name: _patched(_reached([name], outline, _names)) for name in outline.helpers}
    patches[ALWAYS] = _sorted(outline.patched)
    return TestFile(
        path,
        file_digest,
        tests,
        outline.unparsed,
        helpers,
        tuple(skipping),
        imports=outline.imports or {},
        patches={name: patched for name, patched in patches.items() if patched},
    )


def _test(path: str, lines: list[str], draft: Draft, outline: Outline) -> SourceTest:
    code, scope = draft.code, draft.scope
    own = [code, *scope.parameters]
    names = {name for part in (*own, *scope.setup) for name in part.names}
    constants = [scope.constants[name] for name in code.names if name in scope.constants]
    called = _reached(code.calls, outline, _calls)
    used = [*_reached(names, outline, _names), *scope.setup]
    markers = {*scope.markers, *(marker for part in own + used for marker in _markers(part))}
    # A namesake of a function that it also calls on the product is a reference to compare with.
    plain, imports = code.plain_calls - code.member_calls, outline.imports or {}
    return SourceTest(
        file=path,
        groups=scope.groups,
        name=draft.name,
        lines=draft.lines,
        heading=lines[draft.lines[0] - 1][:MAX_HEADING],
        labels="\n".join(filter(None, (draft.name, draft.title, *scope.groups, *scope.labels))),
        body=digest("".join([part.shape for part in own])),
        assertions=tuple(code.assertions),
        skip=scope.skip or code.skip,
        focused=bool(scope.focus_line),
        title=draft.title,
        focus_line=scope.focus_line,
        rows=tuple([row for part in own for row in part.rows]),
        markers=tuple(sorted(markers, key=lambda marker: marker.digest)),
        inverted=scope.inverted,
        values=_sorted([value for part in own + constants for value in part.values]),
        calls=_sorted(code.calls),
        imported=_sorted([x for x in plain if not _is_defined(x, scope, outline)]),
        helper_assertions=_sorted([each.digest for part in called for each in part.assertions]),
        helper_values=_sorted([value for helper in used for value in helper.values]),
        helper_bodies=_sorted([digest(helper.shape) for helper in called]),
        faked=_sorted([*code.defined, *(x for x in plain if _is_fake(x, scope, outline))]),
        patched=_sorted([*outline.patched, *_patched([code, *used])]),
        wrappers=tuple(code.wrappers),
        shared=scope.shared,
        inputs=_sorted(code.inputs),
        modules=_sorted([imports[name] for name in plain if name in imports]),
        repeats=code.repeats,
    )


def _is_defined(name: str, scope: Scope, outline: Outline) -> bool:
    return name in scope.constants or any(not x.is_method for x in outline.helpers.get(name, ()))


def _is_fake(name: str, scope: Scope, outline: Outline) -> bool:
    """A definition that leads to an import may be an adapter, unless it hides that import."""
    if outline.imports is None or not _is_defined(name, scope, outline):
        return False
    names = scope.constants[name].names if name in scope.constants else {name}
    names = names.union(*(code.names for code in _reached(names, outline, _names)))
    return name in outline.imports or names.isdisjoint(
        [*outline.imports, *scope.constants.keys() - {name}]
    )


def _patched(codes: Iterable[Code]) -> tuple[str, ...]:
    return _sorted([name for code in codes for name in code.patched])


def _markers(code: Code) -> list[Snippet]:
    return [*code.markers, snippet(code.skip, "skip")] if code.skip else code.markers


def _may_assert(code: Code) -> bool:
    return bool(code.assertions) or any(map(sounds_like_check, code.calls))


def _calls(code: Code) -> set[str]:
    return code.calls


def _names(code: Code) -> set[str]:
    return code.names


def _reached(
    start: Iterable[str], outline: Outline, onward: Callable[[Code], set[str]]
) -> list[Code]:
    """The helpers that `start` names, and those that they lead to."""
    seen = outline.helpers.keys() & start
    waiting = list(seen)
    found: list[Code] = []
    while waiting:
        for code in outline.helpers[waiting.pop()]:
            found.append(code)
            fresh = (outline.helpers.keys() & onward(code)) - seen
            seen |= fresh
            waiting += fresh
    return found


def _sorted(items: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(set(items)))

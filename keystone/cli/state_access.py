"""`state get` and `state set`, without typer.

An option parser would also mangle values such as `- a fix`, so here a word in a value's place
is always the value.
"""

import sys

from keystone.errors import EXIT_OK, KeystoneError, UsageError
from keystone.project.branches import follow_branch
from keystone.store.layout import find_root
from keystone.store.state import MISSING, lookup, parse_json, read_values, to_json

_USAGE = {
    "get": "Run `keystone state get KEY`.",
    "set": "Run `keystone state set KEY VALUE [KEY VALUE ...] [--json]`.",
}


def run(verb: str, args: list[str]) -> int:
    words: list[str] = []
    root, is_json = None, False
    rest = iter(args)
    for word in rest:
        if verb == "set" and len(words) % 2:
            words.append(word)
        elif word == "--json":
            is_json = True
        elif word.partition("=")[0] == "--project-root":
            root = word.partition("=")[2] or next(rest, None)
        elif word.startswith("-"):
            raise UsageError(f"`state {verb}` has no option {word}.", _USAGE[verb])
        else:
            words.append(word)
    if verb == "get":
        get(find_root(root), words)
    else:
        set_values(find_root(root), words, is_json)
    return EXIT_OK


def get(root: str, keys: list[str]) -> None:
    if len(keys) > 1:
        raise UsageError("`state get` takes one key.", _USAGE["get"])
    follow_branch(root)
    values = read_values(root)
    value = lookup(values, keys[0]) if keys else values
    print("" if value is MISSING else to_json(value))


def set_values(root: str, words: list[str], is_json: bool) -> None:
    from keystone.store.state_edit import set_by_hand

    if not words or len(words) % 2:
        raise UsageError("`state set` needs a value for each key.", _USAGE["set"])
    if not all(_is_utf8(word) for word in words):
        raise KeystoneError("A key or value is not valid UTF-8.", "Convert it with `iconv`.")
    pairs = zip(words[::2], words[1::2], strict=True)
    changes = {key: _value(key, text, is_json) for key, text in pairs}
    follow_branch(root)
    set_by_hand(root, changes)
    if "current_stage" in changes:
        _warn_of_foreign_stage(changes["current_stage"])


def _value(key: str, text: str, is_json: bool) -> object:
    from keystone.store.state_keys import convert

    try:
        return parse_json(text) if is_json else convert(key, text)
    except ValueError as error:
        fix = "Correct it, or leave out --json to store it as text."
        raise KeystoneError(f"The value for {key} is not valid JSON: {error}.", fix) from error


def _is_utf8(word: str) -> bool:
    return word.encode(errors="ignore").decode() == word


def _warn_of_foreign_stage(stage: object) -> None:
    from keystone.store.state_keys import STAGES

    if stage not in STAGES:
        print(f"warning: {to_json(stage)} is not a built-in stage; stored.", file=sys.stderr)

"""What the words around a command say about it. Bans are also read in Japanese and Chinese."""

import re

from keystone.ecosystems.commands.instructions.snippets import CODE, Snippet
from keystone.text.patterns import regex


def _pattern(text: str) -> re.Pattern[str]:
    return regex(text, re.I)


_NEAR_WORDS = 8  # a verb further off is about something else

_NOT = r"(?:\b(?:never|not|cannot|dont)|n['’]t)"
_USE = r"(?:use|run|call|invoke|execute|try)"
_BAD = r"(?:forbidden|prohibited|banned|deprecated|wrong|incorrect|bad)\b"
# Words between the verb and the command, but none that turns the sentence around.
_FILLER = r"(?:(?!without|before|until|unless|except|but|instead|other|use|run|if|when)\S+ ){0,6}"
_BANNED_BEFORE = _pattern(
    rf"(?:(?:{_NOT} (?:\w+ly |ever |need to )?{_USE}:?|\b(?:avoid|instead of|rather than))"
    rf"(?: \w+ing)? {_FILLER}\(?|(?<!if ){_NOT}:? (?:bare |plain )?|(?:{_BAD}|禁止)[:：] *"
    rf"|[❌🚫⛔✗]\W*|(?:不要|禁止|请勿|不得|不能|避免|严禁|而不是)(?:(?!忘|跳过)[^，,：:{CODE}]){{0,10}})"
    rf"(?:{CODE}[ ,/、]*+(?:n?or|and|や|或|和)? *+)*+$"  # `a`, `b` or `c`: one verb governs all
)
_BANNED_AFTER = _pattern(
    rf"^[^{CODE}]*?{_NOT} (?:{_USE}(?: (?:this|it|during|unless|directly)\b|[ .!)|]*$)|be used)"
    rf"|^\W*(?:(?:is )?{_BAD}|❌|\w+ not be run)"
    rf"|^ *(?:ではなく|の代わりに|(?:(?!せず|ずに|ない)[^、，{CODE}]){{0,16}}"
    r"(?:使わ(?:ない|ず)|(?:使用|実行)しない(?!と)|禁止|てはいけ))"
)
# A warning about one way of running it is no ban on the command.
_QUALIFIED = _pattern(r" *(?:with|without|from|while|between|in (?:parallel|watch)|for (?!t[he]))")
_BAN_TITLE = _pattern(
    rf"^\W*(?:(?:what |things )?(?:never|not|do not|don['’]?ts?)(?: to)?(?: do| {_USE}[\w ]*)?"
    rf"|(?:[\w ]+ to )?avoid|{_BAD}(?: \w+)?(?: *[-:(—].*)?)\W*$|^\W*(?:[❌🚫⛔]|禁止|不要|请勿)"
)
_WHOLE = _pattern(
    r"\b(?:all|every|full|whole|entire|complete)(?: the)?(?: unit| rspec| pytest)?"
    r"[ -](?:tests?|specs?|suite)|(?:全て|すべて)のテスト|(?:所有|全部)测试"
)
_JUST_TESTS = _pattern(
    r"\W*(?:(?:to )?run(?:s|ning)? )?(?:the |all |full |whole )*(?:tests?|testing|specs)(?: suite)?"
    r"(?: \(\w+\)| with)?\W*"
)
_RUNS_TESTS = _pattern(
    r"^\W*(?:(?:to|always|you can) )?(?:runs?|execute|all|full)\b(?!.*(?: pass|\bnot ))"
)
_NARROW = _pattern(
    r"^[^(,;]*\b(?:single(?![ -](?:run|pass))|specific|individual|focused|one (?:test|file)"
    r"|e2e|end-to-end)\b|^[^(,;]*(?<!no )(?<!non-)(?<!without )\bwatch|特定|単一|单个|ウォッチ|监听"
)
_SPECIAL = _pattern(r"integration|conformance|acceptance|smoke|stress|fuzz")
_RUN = _pattern(r"\b(?:runs?|running|execute)\b|実行|使|运行|执行")
_ASKS = _pattern(
    r"\b(?:use|with|via|pass(?:es)?|verify|ensure|before|after|command)\b|[:：]\s*(?:$|\0)"
)
_DEVELOPMENT = _pattern(r"test|develop|contribut|command|build|lint|check|テスト|開発|测试|开发")


def warns(snippet: Snippet) -> bool:
    """Whether it is spoken against, be it only for one purpose."""
    titles = [_last_sentence(snippet.intro), *snippet.headings[-1:]]
    if snippet.fence is not None:
        titles = [text for text in (snippet.after, snippet.before) if text] or titles
    elif _BANNED_BEFORE.search(snippet.before):
        return True
    elif not re.fullmatch(rf"(?i)\W*{_USE}?\W*", snippet.before) or "instead" in snippet.after:
        titles = []  # the item says something of its own
    return bool(_BANNED_AFTER.search(snippet.after)) or any(map(_BAN_TITLE.search, titles))


def forbids(snippet: Snippet) -> bool:
    return (
        warns(snippet) and not _QUALIFIED.match(snippet.after) and "need to" not in snippet.before
    )


def says_whole_suite(snippet: Snippet) -> bool:
    return _WHOLE.search(_label(snippet)) is not None


def says_just_tests(snippet: Snippet) -> bool:
    return _JUST_TESTS.fullmatch(_label(snippet)) is not None


def says_to_run(snippet: Snippet) -> bool:
    """Whether it is given as the way to run them, and not as a step before or after them."""
    return _RUNS_TESTS.search(_label(snippet)) is not None


def is_under_tests(snippet: Snippet) -> bool:
    """Whether nothing describes it but a heading such as "Testing"."""
    is_bare = snippet.listed and not _label(snippet)
    return is_bare and any(map(_JUST_TESTS.fullmatch, snippet.headings[-1:]))


def says_narrow(snippet: Snippet) -> bool:
    """Whether it is described as watching, or as running only some of the tests."""
    return _NARROW.search(_label(snippet)) is not None and not says_whole_suite(snippet)


def names_special_tests(name: str) -> bool:
    """Such tests stand beside a project's suite, and are not it."""
    return _SPECIAL.search(name) is not None


def is_offered(snippet: Snippet) -> bool:
    """Whether it is given as something to run, and not merely spoken of."""
    if snippet.fence is not None:
        return True
    before = snippet.before.rpartition("(")[2] or snippet.before
    near = " ".join((*snippet.after.split()[:_NEAR_WORDS], *before.split()[-_NEAR_WORDS:]))
    if " " in snippet.code or "/" in snippet.code:
        return snippet.listed or bool(_RUN.search(near) or _ASKS.search(near))
    # One word, such as `pytest`, is more often a tool's name than a command.
    alone = snippet.listed and not re.search(r"\w", snippet.after.partition("|")[0])
    return bool(_RUN.search(_label(snippet))) or (alone and "framework" not in near.lower())


def is_about_development(snippet: Snippet) -> bool:
    """A README also shows how to use the product, in other people's projects."""
    return any(map(_DEVELOPMENT.search, (*snippet.headings[-2:], _label(snippet))))


def _label(snippet: Snippet) -> str:
    """Its nearest description."""
    own = [snippet.after, snippet.before]
    if snippet.fence is None:
        own = [f"{snippet.before.rpartition(CODE)[2]} {snippet.after.partition(CODE)[0]}"]
    labels = (*own, _last_sentence(snippet.intro))
    return next((text.strip() for text in labels if re.search(r"\w", text)), "")


def _last_sentence(text: str) -> str:
    return re.split(r"[.!?]\s|。(?!$)", text.replace("*", ""))[-1]

"""What the words around a command say about it, in English, Japanese and Chinese."""

import re

from keystone.ecosystems.commands.instructions.snippets import CODE, Snippet


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.I)


_NEAR_WORDS = 8  # a verb further off is about something else

_NOT = r"(?:\b(?:never|not|cannot|dont)|n['’]t)"
_USE = r"(?:use|run|call|invoke|execute|try|attempt)"
# Words between the verb and the command, but none that turns the sentence around.
_FILLER = (
    r"(?:(?!without|before|until|unless|except|but|instead|other|use|run|if|when)[\w'-]+ ){0,6}"
)
# `a`, `b` or `c`: the same verb governs them all.
_OTHERS = rf"(?:{CODE}[ ,/、]*+(?:or|nor|and|や|または|或者?|和)? *+)*+"
_BANNED_BEFORE = _pattern(
    rf"(?:{_NOT} (?:\w+ly |ever |just |need to )?{_USE}(?: or {_USE})?:? {_FILLER}"
    r"(?:\(? ?(?:e\.g\.|i\.e\.|such as|like|via),? |\()?"
    rf"|\b(?:avoid|instead of|rather than|no need to {_USE}) (?:using |running )?{_FILLER}"
    rf"|(?:\bnever|(?<!if )\bnot|\bdon['’]t) (?:bare |plain |raw |just )?"
    r"|\b(?:never|don['’]t|do not|avoid|forbidden|prohibited|banned|wrong|bad|deprecated) ?: *"
    rf"|[❌🚫⛔✗]\ufe0f? *(?:\w+:? )?"
    r"|(?:不要|禁止|请勿|請勿|切勿|不得|不能|不可|不准|别|避免|严禁|而不是|而非|不应该?)"
    rf"(?:(?!忘|跳过|省略)[^，,：:{CODE}]){{0,10}}|(?:禁止|\bNG\b)[^：:]{{0,6}}[：:] *)"
    rf"{_OTHERS}$"
)
_BANNED_AFTER = _pattern(
    rf"^[^{CODE}]*?(?:{_NOT} {_USE}(?: (?:this|it|during|inside|in agent|unless|directly|locally)\b"
    rf"|[ .!)|]*$)|{_NOT} be (?:used|run)\b)"
    r"|^\W*(?:is |are )?(?:forbidden|prohibited|banned|deprecated|broken|wrong\b|not allowed|❌)"
    rf"|^ *(?:[や、,/] *{CODE} *)*(?:(?:(?!せず|ずに|ない|忘れ|前に)[^、，{CODE}]){{0,16}}"
    r"(?:使わない|使わず|(?:使用|実行|利用)(?:は|を)?(?:しない(?!と|場合)|せず[、，]|してはいけ|してはなら)"
    r"|禁止|避け|使ってはいけ|不要(?:运行|使用|执行))|ではなく|の代わりに)"
)
# A warning about one way of running it is no ban on the command.
_QUALIFIED = _pattern(
    r"^ *(?:with|without|from|while|twice|more than|repeatedly|concurrently|between|after e\w+"
    r"|in (?:parallel|watch|the background)"
    r"|for (?!this|these|the (?:project|repo|tests)|any|now|test|running)\w+)\b"
)
_NEEDLESS = _pattern(rf"(?:{_NOT}|\bno) need to {_USE} {_FILLER}$")
_BAN_TITLE = _pattern(
    r"^\W*(?:(?:things |what |commands )?(?:you (?:must|should) |to )?"
    r"(?:never|not|do not|don['’]?ts?)"
    rf"(?: to)?(?: do| {_USE}\b[\w ]*| this| these)?|avoid(?: th\w+.*)?|[\w ]+ to avoid"
    r"|(?:forbidden|prohibited|banned|deprecated|wrong|incorrect|bad)(?: \w+)?(?: *[-:(—].*)?)\W*$"
    r"|^\W*[❌🚫⛔]|^\W*(?:禁止|不要|请勿|严禁|错误(?:示例|做法))"
    r"|(?:禁止|てはいけない|(?:実行|使用)しない|使わない)\w{0,6}\W*$"
)
_ONLY_A_VERB = _pattern(rf"\W*(?:{_USE}|using|running|运行|使用|执行)?\W*")
_WHOLE = _pattern(
    r"\b(?:all|every|full|whole|entire|complete)(?: the)?(?: unit| rspec| pytest| vitest| jest)?"
    r"[ -](?:tests?|specs?|suite)"
    r"|^\W*(?:tests? \(?)?all\W*$"
    r"|(?:全て|すべて)のテスト|全テスト|(?:所有|全部|全量|完整)的?(?:单元)?测试"
)
_NARROW = _pattern(
    r"\b(?:single(?![ -](?:run|pass|shot|thread|command))|specific|individual|particular|focused"
    r"|targeted|one (?:test|file|package|crate|module)|e2e|end-to-end)\b"
    r"|単一|特定|個別|单个|指定"
)
_WATCH = _pattern(r"(?<!no )(?<!no-)(?<!non-)(?<!not )(?<!without )\bwatch|ウォッチ|監視|监听|监视")
_FIXES = _pattern(
    r"(?<!no )(?<!without )(?<![:-])\b(?:auto-?(?:fix|format|correct)|and fix|[+&] fix|applies fix)"
    r"|自動修正|自动修复"
)
_RUN = _pattern(
    r"\b(?:run|runs|running|execute|use|with|via|pass|passes|verify|ensure|before|after|command)\b"
    rf"|[:：]\s*(?:$|{CODE})|実行|使|运行|执行|通过"
)
_OPEN_ASIDE = _pattern(r"\((?:[\w'’-]+,? ){2,}$")
_IMPERATIVE = _pattern(r"\b(?:run|runs|running|execute)\b|実行|运行|执行")
_JUST_TESTS = _pattern(
    r"\W*(?:(?:to )?runs? )?(?:the |all |full )*(?:tests?|specs)(?: suite)?(?: \(\w+\))?\W*"
)
_DEVELOPMENT = _pattern(
    r"test|develop|contribut|command|build|lint|check|script|テスト|開発|コマンド|测试|开发|命令"
)


def forbids(snippet: Snippet) -> bool:
    is_advice = _QUALIFIED.match(snippet.after) or _NEEDLESS.search(snippet.before)
    return warns(snippet) and not is_advice


def warns(snippet: Snippet) -> bool:
    """Whether it is spoken against, be it only for one purpose."""
    if snippet.fence is not None:
        comments = [text for text in (snippet.after, snippet.before) if text]
        titles = comments or [_last_sentence(snippet.intro), *snippet.headings[-1:]]
        return any(map(_BAN_TITLE.search, titles)) or bool(_BANNED_AFTER.search(snippet.after))
    if _BANNED_BEFORE.search(snippet.before) or _BANNED_AFTER.search(snippet.after):
        return True
    titles = [_last_sentence(snippet.intro), *snippet.headings[-1:]]
    bare = _ONLY_A_VERB.fullmatch(snippet.before) and "instead" not in snippet.after
    return bool(bare) and any(map(_BAN_TITLE.search, titles))


def says_whole_suite(snippet: Snippet) -> bool:
    return any(map(_WHOLE.search, _labels(snippet)[:1]))


def says_narrow(snippet: Snippet) -> bool:
    """Whether it is described as watching, or as running only some of the tests."""
    label = "".join(_labels(snippet)[:1])
    main = re.split(r"[(（,;]| (?:and|or|with|but) ", label)[0]
    watching = _WATCH.search(label) and not re.search(
        r"\b(?:for|or|add|not|never)\b|--watch|:watch", label
    )
    return bool(watching or (_NARROW.search(main) and not _WHOLE.search(label)))


def says_it_fixes(snippet: Snippet) -> bool:
    return any(map(_FIXES.search, _labels(snippet)[:1]))


def says_just_tests(snippet: Snippet) -> bool:
    return any(map(_JUST_TESTS.fullmatch, _labels(snippet)[:1]))


def is_offered(snippet: Snippet) -> bool:
    """Whether it is given as something to run, and not merely spoken of."""
    if snippet.fence is not None:
        return True
    aside = _OPEN_ASIDE.search(snippet.before)
    before = aside[0] if aside else snippet.before
    near = (*snippet.after.split()[:_NEAR_WORDS], *before.split()[-_NEAR_WORDS:])
    words = " ".join(near)
    if " " in snippet.code or "/" in snippet.code:
        return snippet.listed or bool(_RUN.search(words))
    # One word, such as `pytest`, is more often a tool's name than a command.
    alone = snippet.listed and not re.search(r"\w", snippet.after.partition("|")[0])
    labelled = re.search(r"(?i)framework|runner|tool|librar", words) is None
    return bool(_IMPERATIVE.search(" ".join(_labels(snippet)[:1]))) or (alone and labelled)


def is_about_development(snippet: Snippet) -> bool:
    """A README also shows how to use the product, in other people's projects."""
    return any(map(_DEVELOPMENT.search, (*snippet.headings[-2:], *_labels(snippet))))


def _labels(snippet: Snippet) -> list[str]:
    """Its descriptions, nearest first."""
    if snippet.fence is None:
        own = [f"{snippet.before.rpartition(CODE)[2]} {snippet.after.partition(CODE)[0]}"]
    else:
        own = [snippet.after, snippet.before]
    return [
        text.strip() for text in (*own, _last_sentence(snippet.intro)) if re.search(r"\w", text)
    ]


def _last_sentence(text: str) -> str:
    return re.split(r"[.!?]\s|。(?!$)", text.replace("*", ""))[-1]

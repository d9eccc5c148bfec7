"""The titles that announce criteria, in the languages that we know."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from keystone.plans.inline import plain
from keystone.text.patterns import regex

MAX_TITLE_CHARACTERS = 300

_SEPARATOR = regex(r"[:/|()\[\]【】,・—–✅✓✔]| - ")
_JOINER = regex(r"&| and | for .*")
_NUMBERING = regex(r"^(?:(?:\d+|[ivx]+(?= )|[a-z](?= )|[一二三四五六七八九十]+(?= )) ?)+")
_QUALIFIERS = regex(
    r"^(?:(?:(?:phase|story|task|milestone|sprint|epic|step|stage|mvp|v)(?: ?\d+)*|overall|final"
    r"|global|general|non functional|functional|technical|additional|detailed|feature|user|key"
    r"|project|core|proposed|suggested) )+"
)


def _words(title: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", title))


def _folded(title: str) -> str:
    return unicodedata.normalize("NFKC", plain(title)).casefold()


class Titles:
    """Titles that match whatever numbering, emoji, emphasis or aside is added to them."""

    def __init__(self, titles: Iterable[str]) -> None:
        self.titles = frozenset(_words(_folded(title)) for title in titles) - {""}

    def plus(self, titles: Iterable[str]) -> "Titles":
        return Titles((*self.titles, *titles))

    def match(self, title: str) -> bool:
        return not self.titles.isdisjoint(_readings(title))

    def match_whole(self, title: str) -> bool:
        """`Acceptance criteria (MVP)`, but not `Stories and acceptance criteria`."""
        return _NUMBERING.sub("", _words(_folded(title).partition("(")[0])) in self.titles


@lru_cache(maxsize=4096)
def _readings(title: str) -> frozenset[str]:
    """The parts of a title. A lone word such as `AC` or `Notes` counts only at its start."""
    if len(title) > MAX_TITLE_CHARACTERS:
        return frozenset()
    folded = _folded(title)
    parts = _SEPARATOR.split(folded)
    later = (piece for part in parts for piece in _JOINER.split(part))
    phrases = (words for words in map(_words, later) if " " in words or not words.isascii())
    every = {_words(folded), _words(parts[0]), *phrases}
    return frozenset(every | {_QUALIFIERS.sub("", _NUMBERING.sub("", each)) for each in every})


def _titles(*languages: str) -> Titles:
    return Titles(title for titles in languages for title in titles.split(","))


ACCEPTANCE = _titles(
    "acceptance criteria, acceptance criterion, acceptance criterias, acceptance conditions",
    "受け入れ基準, 受け入れ条件, 受入基準, 受入条件, 受入れ基準, 受入れ条件, 受け入れ要件",
    "検収条件, 受け入れ判定基準",
    "验收标准, 验收条件, 验收准则, 接受标准, 驗收標準, 驗收條件, 驗收準則",
    "인수 기준, 인수 조건, 수용 기준, 수락 기준, 승인 기준, 허용 기준",
    "criterios de aceptación, critérios de aceitação, critérios de aceite, critères d'acceptation",
    "criterio de aceptación, critério de aceitação, critério de aceite, critère d'acceptation",
    "akzeptanzkriterien, abnahmekriterien, criteri di accettazione, acceptatiecriteria",
    "критерии приемки, критерии приёмки, tiêu chí chấp nhận",
    "kryteria akceptacji, kryteria akceptacyjne, akceptační kritéria, критерії приймання",
    "kabul kriterleri, acceptanskriterier, kriteria penerimaan",
)
DONE = _titles(
    "done criteria, definition of done, dod, completion criteria",
    "完了条件, 完了基準, 完了の定義, 完成标准, 完成条件, 完成定义, 完成的定义, 完成標準, 完成定義",
    "완료 기준, 완료 조건, definición de hecho, definição de pronto, критерии готовности",
)
SCENARIOS = _titles(
    "acceptance scenarios, acceptance scenario",
    "受け入れシナリオ, 受入シナリオ, 验收场景, 驗收場景, 驗收情境, 接受场景",
    "인수 시나리오, 수용 시나리오",
    "escenarios de aceptación, cenários de aceitação, cenários de aceite, scénarios d'acceptation",
    "akzeptanzszenarien, сценарии приемки, сценарии приёмки",
)
CRITERIA = ACCEPTANCE.plus(DONE.titles)
# These hold goals as often as criteria, so they count only in a plan that has none of the above.
LOOSER = _titles(
    "success criteria, exit criteria, done when, acceptance, acceptance tests, criteria, ac, acs",
    "acceptance checklist, verification criteria",
    "成功基準, 成功条件, 成功标准, 成功標準, 验收, 성공 기준",
).plus(SCENARIOS.titles)
EXEC_PLAN = _titles("validation and acceptance, validation acceptance")
# Steps to try, as in Claude Code's plan mode: the last resort.
VERIFICATION = _titles(
    "verification, verification plan, verification steps, verification checklist, how to verify",
    "manual verification, end to end verification, testing and verification, testing verification",
    "検証, 検証方法, 验证, 验证方式, 검증",
)
# A plan that has one of these, and was not read there, says so.
LIKELY = _titles(
    "requirements, must haves, test plan, test cases, test strategy, testing, validation",
).plus(CRITERIA.titles | LOOSER.titles | EXEC_PLAN.titles | VERIFICATION.titles)
# What stands under these repeats the criteria with a verdict, or is not asked for.
NOT_CRITERIA = _titles(
    "qa results, dev agent record, senior developer review, code review, review notes",
    "completion notes, verification results, validation results, test results, change log",
    "out of scope, non goals, 対象外, スコープ外, 非目标",
)
# Under a criteria heading, these lead a part that is about the criteria.
ASIDES = _titles(
    "note, notes, technical notes, implementation notes, dev notes, example, examples, steps",
    "tasks, subtasks, dependencies, prerequisites, references, risks, assumptions, open questions",
    "rationale, 備考, 注意, 补充, 备注",
).plus(NOT_CRITERIA.titles)

"""Given/When/Then typed over several bullets or paragraphs, which together are one criterion."""

from keystone.plans.ids import leading_id
from keystone.plans.inline import plain
from keystone.plans.markdown import Block, Fence, Item, Paragraph
from keystone.text.patterns import regex

STEP = regex(
    r"(?i)(?:given|when|then|and|but|scenario|if|while)\b|前提|もし|ならば|假如|假设|给定|当|那么"
)
GIVEN = regex(r"(?i)given\b|前提|假如|假设|给定")
_CONDITION = regex(r"(?i)(?:when|if|while)\b")
_GOES_ON = regex(r"(?i)(?:then|and|but)\b|ならば|那么")
_OUTCOME = regex(r"(?i)\b(?:then|shall)\b|ならば|那么|则")


def opens_steps(words: str) -> bool:
    return bool(GIVEN.match(words) or _CONDITION.match(words))


def steps_end(blocks: tuple[Block, ...], at: int, opening: Item | Paragraph) -> int:
    """Where the steps that open with the block at `at` end."""
    first = plain(opening.text)
    concluded = bool(_OUTCOME.search(first))
    if not opens_steps(first) or (concluded and isinstance(opening, Item)):
        return at + 1
    for end in range(at + 1, len(blocks)):
        block = blocks[end]
        if not isinstance(block, Paragraph | Item):
            return end
        words = plain(block.text)
        is_when = GIVEN.match(first) and _CONDITION.match(words) and not concluded
        is_listed_outcome = isinstance(opening, Paragraph) and isinstance(block, Item)
        if GIVEN.match(words) or leading_id(block):
            return end
        if not (_GOES_ON.match(words) or is_when or is_listed_outcome):
            return end
        concluded = concluded or bool(_OUTCOME.search(words))
    return len(blocks)


def is_one_scenario(blocks: tuple[Block, ...]) -> bool:
    """Whether the blocks spell out a single scenario, rather than list whole ones."""
    texts = [plain(block.text) for block in blocks if isinstance(block, Paragraph | Item | Fence)]
    givens = [at for at, text in enumerate(texts) if GIVEN.match(text)]
    return givens == [0] and not (isinstance(blocks[0], Item) and _OUTCOME.search(texts[0]))

"""What the engine has to know about a language. Sets hold tree-sitter's node types."""

from collections.abc import Callable, Mapping

from msgspec import Struct, field
from tree_sitter import Language, Node, Parser

Types = frozenset[str]

TRIPPED = "keystone: a changed line was reached"

_PAIRS = {"<=": "<", ">=": ">", "==": "!=", "&&": "||", "and": "or", "+": "-", "*": "/", "+=": "-="}
SWAPS = _PAIRS | {new: old for old, new in _PAIRS.items()} | {"%": "*"}


def types(names: str) -> Types:
    return frozenset(names.split())


class Syntax(Struct, frozen=True):
    """In a template, `{}` stands for the original code, which a compiler may need to see used."""

    grammar: object
    comment: str
    functions: Types
    blocks: Types  # whose children are statements
    tripwire: str  # a statement that fails, and that a compiler does not take for the last

    operations: Types  # whose operator is one of `swaps`
    branches: Types
    loops: Types
    never: str  # a template for a condition that does not hold
    always: str
    strings: Types
    numbers: Types
    calls: Types
    conversions: Types  # names of functions and methods that can be left out, and keep the type
    removable: Callable[[Node], bool]  # a statement that defines nothing
    removed: str  # a template for such a statement
    returns: Types
    # From a returned value and its function: what to call the empty result, and its code.
    empty_result: Callable[[Node, Node], tuple[str, str] | None]
    swaps: Mapping[str, str] = field(default_factory=lambda: SWAPS)
    condition: Callable[[Node], Node | None] = lambda node: node.child_by_field_name("condition")
    patterns: Types = frozenset()  # regular expressions
    decorators: Types = frozenset()
    clauses: Types = frozenset()  # parts of a block before which no statement may stand
    returns_last: bool = False  # a function's last expression is its result
    expression_body: tuple[str, str] = ("", "")  # round such a body; `{}` is the tripwire

    ignored: Callable[[Node], bool] = lambda _: False  # types, imports, tests
    is_test: Callable[[Node], bool] = lambda _: False  # one that stands among the code
    compiles: Callable[[bytes], bool] = lambda _: True  # where the grammar accepts too much
    rejection: str = ""  # a pattern for a compiler's refusal, in a command's output

    # Patterns for the findings that no run can decide.
    test_run: str = ""
    stub: str = ""
    suppression: str = ""

    def parse(self, source: bytes) -> Node:
        return Parser(Language(self.grammar)).parse(source).root_node

"""Branches and early exits, which the grammars spell much alike."""

import re

from tree_sitter import Node

from keystone.ecosystems.sources.protocol import Scope, snippet
from keystone.ecosystems.sources.trees import nodes
from keystone.ecosystems.sources.trees.constants import truth
from keystone.ecosystems.sources.trees.nodes import part, text

BLOCKS = {
    *("block", "statement_block", "statement_list", "compound_statement"),
    *("body_statement", "block_body", "do_block", "then", "else", "begin"),
}
BRANCHES = {
    *("if_statement", "if_expression", "while_statement", "while_expression"),
    *("if", "unless", "elsif", "if_modifier", "unless_modifier"),
}
_EXITS = {"return", "break", "continue", "next", "throw"}


def leaves(statement: Node) -> bool:
    """Whether what follows the statement can never run."""
    node = unwrapped(statement)
    if node.type in BRANCHES:
        known = taken(node)
        arm = None if known is None else arms(node)[0 if known else 1]
        return arm is not None and leaves(arm)
    if node.type in BLOCKS:
        return node.type != "begin" and any(map(leaves, nodes.parts(node)))
    return node.is_named and node.type.partition("_")[0] in _EXITS


def may_leave(branch: Node) -> bool:
    return any(arm and leaves(arm) for arm in arms(branch))


def arms(branch: Node) -> tuple[Node | None, Node | None]:
    return part(branch, "consequence") or part(branch, "body"), part(branch, "alternative")


def taken(branch: Node) -> bool | None:
    known = truth(text(part(branch, "condition")))
    return None if known is None else known != branch.type.startswith("unless")


def unwrapped(statement: Node) -> Node:
    wraps = statement.type == "expression_statement" and statement.named_child_count
    return statement.named_children[0] if wraps else statement


def arms_with_scopes(branch: Node, scope: Scope) -> list[tuple[Node, Scope]]:
    """For a condition that stands around tests."""
    shown = f"{keyword(branch)} {nodes.written(part(branch, 'condition') or branch)}"
    marked = scope.marked(snippet(shown, "".join(shown.replace("'", '"').split())))
    return [
        (arm, marked if taken(branch) in (None, side) else marked.skipped(shown))
        for arm, side in zip(arms(branch), (True, False), strict=True)
        if arm
    ]


def swallowed(node: Node, failures: str) -> list[Node | None]:
    """The body of a `try` whose `catch` takes one of these `failures`, and then does nothing."""
    swallows = node.type.startswith("try_") and any(
        re.search(failures, text(nodes.parts(clause)[0]))
        and not re.search(r"\b(throw|fail|[Aa]ssert)", text(part(clause, "body")))
        for clause in nodes.parts(node)
        if clause.type == "catch_clause"
    )
    return [part(node, "body")] if swallows else []


def keyword(branch: Node) -> str:
    return "unless" if branch.type.startswith("unless") else "if"

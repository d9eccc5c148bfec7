"""Python as the neutral readers see it. Tests are read with `ast`, which loads faster."""

import tree_sitter_python
from tree_sitter import Node

from keystone.ecosystems.sources.trees import nodes


def syntax_tree(_: str, source: str) -> Node:
    return nodes.parse(tree_sitter_python.language(), source)

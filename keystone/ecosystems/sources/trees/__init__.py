"""What the languages that we read with tree-sitter share."""

"""The lint gate, which fails only on what is new in the changed files."""

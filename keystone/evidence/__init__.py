"""Pure rules: linking, the baseline comparison and the verdict table."""

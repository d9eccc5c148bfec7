"""Text as people and programs really produce it."""

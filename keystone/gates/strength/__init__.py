"""Measuring strength: the changed lines are broken in scratch copies, under the linked tests."""

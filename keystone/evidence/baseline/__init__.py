"""Comparing today's tests with a baseline. The rule starts in `compare`."""

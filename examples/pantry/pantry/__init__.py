"""Scales recipes."""

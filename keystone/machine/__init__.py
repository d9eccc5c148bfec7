"""Workflows, their guards and their routes."""

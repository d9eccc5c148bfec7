"""Moved to the registry."""

from keystone.ecosystems.registry import language_of

__all__ = ["language_of"]

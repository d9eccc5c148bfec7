"""Frozen dataclasses and enums that the other layers share."""

"""Frozen structs and enums that the other layers share."""

"""Figures and observations from telemetry."""

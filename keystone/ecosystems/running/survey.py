"""Asking for a run that goes on past failures."""

from keystone.ecosystems.running.environment import survey_env

__all__ = ["survey_env"]

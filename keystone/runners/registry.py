"""Every runner that we read natively."""

from keystone.runners import javascript, python
from keystone.runners.protocol import Runner

RUNNERS: tuple[Runner, ...] = (*python.RUNNERS, *javascript.RUNNERS)

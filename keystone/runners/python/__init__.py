"""Python test runners."""

from keystone.runners.protocol import Runner
from keystone.runners.python import runner

RUNNERS: tuple[Runner, ...] = (runner,)

"""JavaScript test runners."""

from keystone.runners.javascript import bun, node
from keystone.runners.protocol import Runner

RUNNERS: tuple[Runner, ...] = (node, bun)

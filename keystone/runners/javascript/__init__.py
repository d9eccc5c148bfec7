"""JavaScript test runners."""

from keystone.runners.protocol import Runner

RUNNERS: tuple[Runner, ...] = ()

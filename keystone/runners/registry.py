"""Every runner that we read natively."""

from keystone.runners import dart, go, jvm, python, ruby, rust
from keystone.runners.javascript import bun, node
from keystone.runners.protocol import Runner

RUNNERS: tuple[Runner, ...] = (python, node, bun, go, rust, ruby, jvm, dart)

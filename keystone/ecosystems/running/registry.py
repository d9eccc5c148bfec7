"""Every runner that we read natively."""

from keystone.ecosystems.dart import runner as dart
from keystone.ecosystems.go import runner as go
from keystone.ecosystems.javascript import bun, node
from keystone.ecosystems.jvm import runner as jvm
from keystone.ecosystems.python import runner as python
from keystone.ecosystems.ruby import runner as ruby
from keystone.ecosystems.running.protocol import Runner
from keystone.ecosystems.rust import runner as rust

RUNNERS: tuple[Runner, ...] = (python, node, bun, go, rust, ruby, jvm, dart)

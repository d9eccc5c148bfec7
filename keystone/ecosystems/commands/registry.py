"""Every stack that we recognise."""

from keystone.ecosystems.commands.protocol import Stack
from keystone.ecosystems.dart import commands as dart
from keystone.ecosystems.go import commands as go
from keystone.ecosystems.javascript import commands as node
from keystone.ecosystems.jvm import gradle_commands as gradle
from keystone.ecosystems.jvm import maven_commands as maven
from keystone.ecosystems.python import commands as python
from keystone.ecosystems.ruby import commands as ruby
from keystone.ecosystems.rust import commands as rust

STACKS: tuple[Stack, ...] = (node, python, go, rust, ruby, dart, maven, gradle)

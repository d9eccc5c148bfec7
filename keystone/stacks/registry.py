"""Every stack that we recognise."""

from keystone.stacks import dart, go, gradle, maven, node, python, ruby, rust
from keystone.stacks.protocol import Stack

STACKS: tuple[Stack, ...] = (node, python, go, rust, ruby, dart, maven, gradle)

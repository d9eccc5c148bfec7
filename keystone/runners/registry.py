"""Every runner that we read natively."""

from keystone.runners import dart, go, javascript, jvm, python, ruby, rust
from keystone.runners.protocol import Runner

RUNNERS: tuple[Runner, ...] = (
    *python.RUNNERS,
    *javascript.RUNNERS,
    go,
    rust,
    ruby,
    *jvm.RUNNERS,
    dart,
)

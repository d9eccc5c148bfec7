"""Maven and Gradle, and their wrappers."""

from keystone.runners.jvm import gradle, maven, wrappers
from keystone.runners.protocol import Runner

RUNNERS: tuple[Runner, ...] = (maven, gradle, wrappers)

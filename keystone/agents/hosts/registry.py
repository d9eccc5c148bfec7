"""Every host, by the name that `install` and `hook` take."""

from keystone.agents.hosts.claude import Claude
from keystone.agents.hosts.codex import Codex
from keystone.agents.hosts.copilot import Copilot
from keystone.agents.hosts.cursor import Cursor
from keystone.agents.hosts.gemini import Gemini
from keystone.agents.hosts.kiro import Kiro
from keystone.agents.hosts.opencode import OpenCode

_ALL = (Claude(), Codex(), Gemini(), Cursor(), Copilot(), Kiro(), OpenCode())
HOSTS = {host.name: host for host in _ALL}

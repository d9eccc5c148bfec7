"""Every host, by the name that `install` and `hook` take."""

from keystone.agents.hosts.claude import Claude
from keystone.agents.hosts.codex import Codex
from keystone.agents.hosts.cursor import Cursor
from keystone.agents.hosts.gemini import Gemini

HOSTS = {host.name: host for host in (Claude(), Codex(), Gemini(), Cursor())}

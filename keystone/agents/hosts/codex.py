"""Codex."""

from keystone.agents.hosts.protocol import Host


class Codex(Host):
    name = "codex"
    settings = ".codex/hooks.json"
    events = ("SessionStart", "Stop", "PreToolUse")
    shell_tools = ("Bash",)
    edit_tools = ("apply_patch",)
    after_install = "Codex skips a new hook until you approve it with `/hooks`."

"""Claude Code."""

from keystone.agents.hosts.protocol import Host


class Claude(Host):
    name = "claude"
    settings = ".claude/settings.json"
    skills = ".claude/skills"
    events = ("SessionStart", "Stop", "PreToolUse")
    shell_tools = ("Bash", "PowerShell", "Monitor")
    edit_tools = ("Edit", "MultiEdit", "Write", "NotebookEdit")
    earlier_matchers = ("Bash|PowerShell|Edit|MultiEdit|Write|NotebookEdit",)

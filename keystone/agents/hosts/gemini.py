"""Gemini CLI."""

from keystone.agents.hosts.protocol import TIMEOUT_SECONDS, Host, Json


class Gemini(Host):
    name = "gemini"
    settings = ".gemini/settings.json"
    events = ("SessionStart", "AfterAgent", "BeforeTool")
    shell_tools = ("run_shell_command",)
    edit_tools = ("replace", "write_file")
    after_install = "Gemini CLI treats a project's new hooks as untrusted at first."

    def handler(self, event: str) -> Json:
        milliseconds = TIMEOUT_SECONDS * 1000
        return {"name": f"keystone-{event}", **super().handler(event), "timeout": milliseconds}

    def send_back(self, reason: str) -> Json:
        return self.deny(reason)

    def deny(self, reason: str) -> Json:
        return {"decision": "deny", "reason": reason}

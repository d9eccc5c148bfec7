"""Cursor."""

from keystone.agents.hosts.protocol import Host, Json


class Cursor(Host):
    name = "cursor"
    settings = ".cursor/hooks.json"
    required_settings = (("version", 1),)
    events = ("sessionStart", "stop", "preToolUse")
    shell_tools = ("Shell",)
    edit_tools = ("Write", "Delete")
    after_install = "Cursor runs a project's hooks only in a trusted workspace."

    def entry(self, event: str) -> Json:
        return self.handler(event) | self.matcher(event)

    def add_context(self, text: str) -> Json:
        return {"additional_context": text}

    def send_back(self, reason: str) -> Json:
        return {"followup_message": reason}

    def tell_user(self, text: str) -> Json:
        return {}  # its stop event has no way to

    def deny(self, reason: str) -> Json:
        return {"permission": "deny", "user_message": reason, "agent_message": reason}

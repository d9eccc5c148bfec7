"""GitHub Copilot: its command line, and its coding agent in the cloud."""

import json

from keystone.agents.hosts.protocol import TIMEOUT_SECONDS, Host, Json


class Copilot(Host):
    name = "copilot"
    settings = ".github/hooks/keystone.json"
    skills = ".github/skills"
    events = ("sessionStart", "agentStop", "preToolUse")
    shell_tools = ("bash", "powershell")
    edit_tools = ("create", "edit", "apply_patch")
    after_install = (
        "Copilot enforces nothing where it skips hooks: in `copilot -p`, unless the folder is"
        " trusted, and in the cloud, unless your set-up steps install keystone."
    )

    def own_file(self) -> str:
        hooks = {
            name: [{"type": "command", "bash": self.command(event), "timeoutSec": TIMEOUT_SECONDS}]
            for event, name in self.event_names().items()
        }
        return json.dumps({"version": 1, "hooks": hooks}, indent=2) + "\n"

    def add_context(self, text: str) -> Json:
        return {"additionalContext": text}

    def tell_user(self, text: str) -> Json:
        return {}  # its stop event has no way to

    def deny(self, reason: str) -> Json:
        return {"permissionDecision": "deny", "permissionDecisionReason": reason}

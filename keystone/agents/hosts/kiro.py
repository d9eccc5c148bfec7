"""Kiro: IDE 1.0 and CLI 3, which read hooks from files of their own."""

import json
import sys

from keystone.agents.hosts.protocol import PRE_TOOL, TIMEOUT_SECONDS, Host, Json

EXIT_DENY = 2


class Kiro(Host):
    name = "kiro"
    settings = ".kiro/hooks/keystone.json"
    skills = ".kiro/skills"
    events = ("SessionStart", "Stop", "PreToolUse")
    shell_tools = ("execute_bash", "shell")
    edit_tools = ("fs_write", "write", "fs_append", "str_replace", "delete_file")
    after_install = (
        "Only Kiro's command line is known to send an agent back: its IDE may not be able to"
        " refuse a stop. Version 2 of the command line does not read this file."
    )

    def command(self, event: str) -> str:
        """It denies by its exit code, so that must not be hidden."""
        return f"command -v keystone >/dev/null || exit 0; {self.call(event)}"

    def own_file(self) -> str:
        hooks = [
            {
                "name": f"keystone-{tools or event}",
                "trigger": trigger,
                **({"matcher": tools} if tools else {}),
                "action": {"type": "command", "command": self.command(event)},
                "timeout": TIMEOUT_SECONDS,
            }
            for event, trigger in self.event_names().items()
            for tools in (("shell", "write") if event == PRE_TOOL else ("",))
        ]
        return json.dumps({"version": "v1", "hooks": hooks}, indent=2) + "\n"

    def add_context(self, text: str) -> Json:
        return {"text": text}

    def tell_user(self, text: str) -> Json:
        return {"text": text}

    def deny(self, reason: str) -> Json:
        return {"deny": reason}

    def reply(self, answer: Json) -> int:
        if "deny" in answer:
            print(answer["deny"], file=sys.stderr)
            return EXIT_DENY
        print(answer.get("text") or json.dumps(answer))
        return 0

"""What Keystone needs to know about a host."""

import json

Json = dict[str, object]

START, STOP, PRE_TOOL = "start", "stop", "pre-tool"
TIMEOUT_SECONDS = 60
# Set for an agent that `keystone run` drives. In CI, Gemini CLI gives its hooks only the second.
STAGE_VARIABLES = ("KEYSTONE_STAGE", "GEMINI_CLI_KEYSTONE_STAGE")


class Host:
    """The methods follow Claude Code's contract, which the other hosts vary.

    This is a plain class because importing `typing` would slow every hook.
    """

    name: str
    settings: str  # the file that lists its hooks, from the project root
    required_settings: tuple[tuple[str, object], ...] = ()
    skills = ".agents/skills"
    events: tuple[str, str, str]  # its names for start, stop and pre-tool
    shell_tools: tuple[str, ...]
    edit_tools: tuple[str, ...]
    earlier_matchers: tuple[str, ...] = ()  # as earlier releases wrote them
    after_install = ""  # what its user still has to do, and what it cannot enforce

    def event_names(self) -> dict[str, str]:
        return dict(zip((START, STOP, PRE_TOOL), self.events, strict=True))

    def call(self, event: str) -> str:
        return f"keystone hook {self.name} {event}"

    def command(self, event: str) -> str:
        """Hosts tie their user's trust to this text, so it must not change lightly.

        Some take any failure as a denial. So it is silent where Keystone is not installed, and
        exits 0 even in PowerShell, which cannot parse what is inside the quotes.
        """
        return f"sh -c 'command -v keystone >/dev/null && exec {self.call(event)}'; exit 0"

    def own_file(self) -> str:
        """The whole of `settings`, for a host that gives each tool a file."""
        return ""

    def matcher(self, event: str) -> Json:
        tools = "|".join((*self.shell_tools, *self.edit_tools))
        return {"matcher": tools} if event == PRE_TOOL else {}

    def handler(self, event: str) -> Json:
        return {"type": "command", "command": self.command(event), "timeout": TIMEOUT_SECONDS}

    def entry(self, event: str) -> Json:
        """What is added to the event's list in the settings."""
        return self.matcher(event) | {"hooks": [self.handler(event)]}

    def add_context(self, text: str) -> Json:
        return {"hookSpecificOutput": {"hookEventName": "SessionStart", "additionalContext": text}}

    def send_back(self, reason: str) -> Json:
        return {"decision": "block", "reason": reason}

    def tell_user(self, text: str) -> Json:
        return {"systemMessage": text}

    def deny(self, reason: str) -> Json:
        decision = {"permissionDecision": "deny", "permissionDecisionReason": reason}
        return {"hookSpecificOutput": {"hookEventName": "PreToolUse", **decision}}

    def reply(self, answer: Json) -> int:
        """Prints one of the answers above, and returns the exit code."""
        print(json.dumps(answer))
        return 0

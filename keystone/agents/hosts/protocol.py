"""What Keystone needs to know about a host."""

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
    after_install = ""  # what its user still has to do

    def event_names(self) -> dict[str, str]:
        return dict(zip((START, STOP, PRE_TOOL), self.events, strict=True))

    def command(self, event: str) -> str:
        """Hosts tie their user's trust to this text, so it must stay as it is."""
        return f"keystone hook {self.name} {event}"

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

"""The agents that `--agent` knows by name. Each may edit files without asking."""

from msgspec import Struct


class Preset(Struct, frozen=True):
    command: str
    runs_commands: bool = True  # it may run those that the brief offers
    own_files: str = ""  # a gitignore pattern for what it keeps in the project


PRESETS = {
    "claude": Preset(
        "claude -p --permission-mode acceptEdits"
        " --allowedTools 'Bash(keystone plan link:*),Bash(keystone gate:*)'"
    ),
    "codex": Preset("codex exec --sandbox workspace-write -"),
    "gemini": Preset(
        "gemini --skip-trust --approval-mode auto_edit -p 'Carry out the brief above.'",
        runs_commands=False,
    ),
    "cursor": Preset('agent -p --trust "$(cat)"', runs_commands=False),
    "aider": Preset(
        "aider --yes-always --no-auto-commits --no-gitignore --no-analytics --no-check-update"
        ' --message "$(cat)"',
        runs_commands=False,
        own_files=".aider*",
    ),
}


def preset_of(agent: str) -> Preset:
    """`agent` is a preset's name or a whole command."""
    return PRESETS.get(agent) or Preset(agent)

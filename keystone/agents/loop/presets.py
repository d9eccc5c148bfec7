"""The agents that `--agent` knows by name. Each may edit files without asking."""

PRESETS = {
    "claude": "claude -p --permission-mode acceptEdits",
    "codex": "codex exec --sandbox workspace-write -",
    "gemini": "gemini --skip-trust --approval-mode auto_edit -p 'Carry out the brief above.'",
    "cursor": 'agent -p --trust "$(cat)"',
    "aider": (
        'aider --yes-always --no-auto-commits --no-analytics --no-check-update --message "$(cat)"'
    ),
}

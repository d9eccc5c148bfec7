"""The agents that `--agent` knows by name. Each may edit files, and is granted nothing more."""

PRESETS = {
    "claude": "claude -p --permission-mode acceptEdits",
    "codex": "codex exec --sandbox workspace-write -",
    "gemini": "gemini --approval-mode auto_edit -p 'Carry out the brief above.'",
    "cursor": 'agent -p --trust "$(cat)"',
    "aider": (
        "aider --yes-always --no-auto-commits --no-analytics --no-check-update --no-gitignore"
        ' --message "$(cat)"'
    ),
}

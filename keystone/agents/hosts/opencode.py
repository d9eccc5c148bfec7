"""OpenCode, which has no command hooks: a plugin of ours passes its events on."""

import os

from keystone.agents.hosts.protocol import Host


class OpenCode(Host):
    name = "opencode"
    settings = ".opencode/plugins/keystone.js"
    events = ("session.created", "session.idle", "tool.execute.before")
    shell_tools = ("bash",)
    edit_tools = ("edit", "multiedit", "write", "patch", "apply_patch")
    after_install = (
        "OpenCode cannot refuse a stop. The plugin prompts the agent again once it is idle,"
        " and `opencode run` may exit before that."
    )

    def own_file(self) -> str:
        with open(os.path.join(os.path.dirname(__file__), "opencode.js"), encoding="utf-8") as file:
            return file.read()

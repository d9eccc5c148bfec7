"""The hosts that get a file of their own, driven from that file with events in their shapes."""

import json

import pytest

from keystone.agents.hosts.registry import HOSTS
from tests.support import shop

TAMPER = "echo {} > .keystone/state.json"
OPENCODE = """
import { writeFileSync } from "node:fs";
import { Keystone } from "./plugin.mjs";
const seen = { system: [], prompts: [] };
const client = { session: { prompt: async (asked) => seen.prompts.push(asked) } };
const hooks = await Keystone({ directory: process.cwd(), client });
const call = (tool, args) => hooks["tool.execute.before"]({ tool, sessionID: "s" }, { args });
const idle = () => hooks.event({ event: { type: "session.idle", properties: { sessionID: "s" } } });
await hooks["experimental.chat.system.transform"]({ sessionID: "s" }, seen);
await call("bash", { command: process.argv[2] }).catch((error) => (seen.denied = error.message));
await idle();
await call("write", { filePath: "shop.py" });
writeFileSync("shop.py", "");
await idle();
console.log(JSON.stringify(seen));
"""


def installed(repo, name):
    repo.keystone("install", name)
    return repo.read(HOSTS[name].settings)


def test_copilot(implemented):
    hooks = json.loads(installed(implemented, "copilot"))["hooks"]

    def fire(event, **fields):
        stdin = json.dumps({"sessionId": "s", "cwd": str(implemented.path), **fields})
        done = implemented.run("bash", "-c", hooks[event][0]["bash"], stdin=stdin, expect=0)
        return json.loads(done.stdout or "{}")

    assert "Stage: verify" in fire("sessionStart")["additionalContext"]
    tamper = json.dumps({"command": TAMPER})
    assert fire("preToolUse", toolName="bash", toolArgs=tamper)["permissionDecision"] == "deny"
    assert fire("agentStop") == {}
    assert fire("preToolUse", toolName="edit", toolArgs={"path": "shop.py"}) == {}
    implemented.write({"shop.py": shop.OFF_BY_ONE})
    assert fire("agentStop")["decision"] == "block"


def test_kiro(implemented):
    hooks = json.loads(installed(implemented, "kiro"))["hooks"]
    commands = {each["trigger"]: each["action"]["command"] for each in hooks}

    def fire(trigger, expect=0, **fields):
        stdin = json.dumps({"session_id": "s", "cwd": str(implemented.path), **fields})
        return implemented.run("sh", "-c", commands[trigger], stdin=stdin, expect=expect)

    assert fire("SessionStart").stdout.startswith("Keystone checks")
    tamper = {"tool_name": "execute_bash", "tool_input": {"command": TAMPER}}
    assert "only Keystone writes" in fire("PreToolUse", 2, **tamper).stderr
    fire("PreToolUse", tool_name="fs_write", tool_input={"command": "create", "path": "shop.py"})
    implemented.write({"shop.py": shop.OFF_BY_ONE})
    assert json.loads(fire("Stop").stdout)["decision"] == "block"


@pytest.mark.toolchain("node")
def test_opencode_with_and_without_keystone(implemented):
    implemented.write({"plugin.mjs": installed(implemented, "opencode"), "host.mjs": OPENCODE})
    seen = json.loads(implemented.run("node", "host.mjs", TAMPER, expect=0).stdout)
    assert "Stage: verify" in seen["system"][0]
    assert "only Keystone writes" in seen["denied"]
    [prompt] = seen["prompts"]
    assert prompt["path"] == {"id": "s"}
    assert "`keystone verify`" in prompt["body"]["parts"][0]["text"]

    node = implemented.run("node", "-p", "process.execPath").stdout.strip()
    alone = implemented.run(node, "host.mjs", TAMPER, env={"PATH": "/nowhere"}, expect=0)
    assert json.loads(alone.stdout) == {"system": [], "prompts": []}

import asyncio
import json
import os
import subprocess
import sys

import pytest
from mcp import Client, StdioServerParameters

from tests.support import shop
from tests.support.agent import is_running, wait_until
from tests.support.repo import KEYSTONE

HANGS = """def test_hangs(tmp_path):
    import time
    with open("pid.new", "w") as file:
        file.write(str(os.getpid()))
    os.rename("pid.new", "pid")
    time.sleep(300)
"""
WITHOUT_THE_SDK = """
import sys
sys.modules["mcp"] = None
from keystone.cli.entry import main
sys.exit(main())
"""


def talk(repo, conversation):
    async def connect():
        arguments = ["mcp", "--project-root", str(repo.path)]
        server = StdioServerParameters(command=KEYSTONE, args=arguments, env=dict(os.environ))
        async with Client(server) as client:
            await conversation(client)

    asyncio.run(connect())


async def result(client, tool, progress=None, **arguments):
    answer = await client.call_tool(tool, arguments, progress_callback=progress)
    assert not answer.is_error, answer.content
    return answer.structured_content


async def error(client, tool, **arguments):
    answer = await client.call_tool(tool, arguments)
    assert answer.is_error
    return answer.content[0].text


def has_ended(repo):
    return not is_running(repo.read("pid"))


def test_a_block_goes_from_plan_to_done_through_the_tools(make_repo):
    repo = make_repo(shop.FILES | {"plan.md": shop.PLAN})
    heard = []

    async def listen(progress, total, message):
        heard.append((progress, message))

    async def conversation(client):
        tools = {tool.name: tool for tool in (await client.list_tools()).tools}
        assert all(tool.description and tool.output_schema for tool in tools.values())
        assert list(tools["diagnose"].input_schema["properties"]) == ["fault", "cause"]
        assert tools["gate"].input_schema["properties"]["base"] == {"type": "string"}
        assert len(str([x.model_dump(exclude_none=True) for x in tools.values()])) < 4000
        assert "keystone init" in await error(client, "status")
        assert (await result(client, "doctor"))["ready"]
        repo.keystone("init")
        assert (await result(client, "plan_approve"))["next_skill"] == "test-first"
        assert "`keystone test-first`" in await error(client, "implement_done")
        shop.add_test(repo, shop.NEW_TEST.replace("c1_", ""))
        assert await result(client, "plan_link") == repo.json("plan", "link")
        assert "needs a criterion" in await error(client, "plan_link", tests=["test_bulk"])
        await result(client, "plan_link", criterion="C1", tests=["test_bulk"])
        await result(client, "test_first")
        repo.write({"shop.py": shop.OFF_BY_ONE})
        await result(client, "implement_done")
        assert shop.reasons(await result(client, "verify", listen)) == ["test_failed"]
        assert await result(client, "next") == repo.json("next")
        await result(client, "diagnose", fault="bug", cause="off by one")
        repo.write({"shop.py": shop.RIGHT})
        assert (await result(client, "verify", coverage=False))["verdict"] == "pass"
        assert (await result(client, "gate"))["verdict"] == "VERIFIED"
        assert await result(client, "status") == repo.json("status")
        assert (await result(client, "review", decision="approve"))["next_skill"] == "done"

    talk(repo, conversation)
    assert [tick for tick, _ in heard] == list(range(1, len(heard) + 1))
    assert "pytest" in heard[0][1]


def test_reserved_decisions_are_refused(implemented):
    async def conversation(client):
        waiver = {"test": "test_multiplies", "reason": "obsolete"}
        assert (await result(client, "plan_waive", **waiver))["notes"]
        reserving = '[agents]\nreserve = ["approve", "waive", "review"]\n'
        implemented.write({".keystone/config.toml": reserving})
        before = implemented.events()
        assert "for a person" in await error(client, "plan_approve")
        assert "for a person" in await error(client, "plan_waive", **waiver)
        assert "for a person" in await error(client, "review", decision="approve")
        assert implemented.events() == before

    talk(implemented, conversation)


def test_a_cancelled_call_ends_its_tests_and_the_server_goes_on(implemented):
    shop.add_test(implemented, HANGS)

    async def conversation(client):
        call = asyncio.create_task(client.call_tool("verify", {}))
        await asyncio.to_thread(wait_until, (implemented.path / "pid").exists)
        call.cancel()
        await asyncio.to_thread(wait_until, lambda: has_ended(implemented))
        assert (await result(client, "status"))["evidence"] == "none"

    talk(implemented, conversation)


@pytest.mark.parametrize("leaving", ["closes stdin", "terminates"])
def test_nothing_is_left_running_when_the_client_goes_away(implemented, leaving):
    shop.add_test(implemented, HANGS)
    client = {"name": "test", "version": "1"}
    hello = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client}
    messages = [
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": {"name": "verify", "arguments": {}}},
    ]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([KEYSTONE, "mcp"], cwd=implemented.path, text=True, **pipes) as server:
        try:
            for message in messages:
                print(json.dumps({"jsonrpc": "2.0", **message}), file=server.stdin, flush=True)
            wait_until((implemented.path / "pid").exists)
            server.stdin.close() if leaving == "closes stdin" else server.terminate()
            server.wait(30)
        finally:
            server.kill()
        assert "Traceback" not in server.stderr.read()
    assert has_ended(implemented)


def test_a_missing_sdk_names_the_extra(make_repo):
    done = make_repo().run(sys.executable, "-c", WITHOUT_THE_SDK, "mcp", expect=1)
    assert "'.[mcp]'" in done.stderr

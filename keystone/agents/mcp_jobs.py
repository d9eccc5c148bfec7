"""Running a stage for an MCP client: in a thread, with progress, while the client waits."""

import asyncio
import itertools
import json
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError

from keystone.agents.reserved import require_unreserved
from keystone.errors import KeystoneError
from keystone.project.executor import Progress
from keystone.project.project import Project, open_project
from keystone.store.records import encode
from keystone.text.clean import one_line, printable

Document = dict[str, Any]
Call = Context[Any, Any]
Job = Callable[[Project, Progress], object]


class Jobs:
    def __init__(self, root: str) -> None:
        self._root = root
        self._threads = ThreadPoolExecutor()
        self._closing = threading.Event()

    async def run(self, call: Call, job: Job, command: str = "") -> Document:
        """`command` names the job, if it is one that may be reserved for a person."""
        loop, ticks, abandoned = asyncio.get_running_loop(), itertools.count(1), threading.Event()

        def tell(running: str, line: str) -> None:
            if abandoned.is_set() or self._closing.is_set():
                raise asyncio.CancelledError  # unwinding ends the command's processes
            report = call.report_progress(next(ticks), message=one_line(f"{running}  {line}"))
            asyncio.run_coroutine_threadsafe(report, loop)

        def work() -> Document:
            project = open_project(self._root)
            require_unreserved(project.config, command)
            return dict(json.loads(encode(job(project, tell))))

        try:
            return await loop.run_in_executor(self._threads, work)
        except KeystoneError as error:
            raise ToolError(printable(f"{error.label}: {error.cause}\nfix: {error.fix}")) from error
        except OSError as error:
            raise ToolError(f"error: {error}") from error
        finally:
            abandoned.set()

    def close(self) -> None:
        """Returns once no job, and no process of one, is left."""
        self._closing.set()
        self._threads.shutdown(cancel_futures=True)

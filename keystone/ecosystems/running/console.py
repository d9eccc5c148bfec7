"""The console, as the weakest evidence: only for a command in which no known runner started."""

import os
import re

from keystone.ecosystems.commands.expand import does_work, everything_started
from keystone.ecosystems.commands.folder import Folder
from keystone.ecosystems.commands.roles import tool_in
from keystone.ecosystems.commands.wrappers import unwrap
from keystone.ecosystems.registry import pattern, starting
from keystone.ecosystems.running.formats import tap
from keystone.ecosystems.running.formats.lines import read_lines
from keystone.ecosystems.running.merge import merge_reports
from keystone.ecosystems.running.protocol import Launch
from keystone.ecosystems.running.scripts import script_text
from keystone.ecosystems.running.summaries import Summary, read_summaries
from keystone.model.commands import Kind
from keystone.model.results import Channel, CommandRun, SuiteRun
from keystone.text.patterns import regex

# Ways to start a runner out of our reporters' sight. Without one, a summary in the words of a
# runner that we would have seen start was printed by something else.
_FRESH_ENVIRONMENT = regex(
    r"\b(?:docker|docker-compose|podman|nerdctl|kubectl|ssh|vagrant|nix|nix-shell|bazel|pants|sudo"
    r"|deno)\b|\benv +(?:-i?|--ignore-environment)\s|" + pattern(lambda each: each.running.unseen)
)
_NO_TESTS = regex(
    r"^(?:error: )?no test(?:s| files?)? (?:specified|found|ran|were found)"
    r"|did not match any test files",
    re.I,
)
_TAP_START = regex(r"TAP version \d+$|1\.\.\d+\s*(?:#.*)?$")


def read_console(process: CommandRun, launch: Launch, is_written_down: bool = False) -> SuiteRun:
    """What the log says, unless the command could have printed that without running a test."""
    scripts = script_text(launch)
    printed = list(read_summaries(launch.log))
    summaries = [s for s in printed if _is_credible(s, scripts)]
    if summaries:
        return SuiteRun(
            process,
            runners=tuple(dict.fromkeys(summary.runner for summary in summaries)),
            channel=Channel.CONSOLE,
            counts=sum((summary.counts for summary in summaries[1:]), summaries[0].counts),
            incomplete=next((s.incomplete for s in summaries if s.incomplete), ""),
            found_no_tests=any(not (s.counts.total or s.incomplete) for s in summaries),
        )
    if _prints_tap(launch, scripts):
        return merge_reports(process, [tap.read_tap(read_lines(launch.log))], Channel.CONSOLE, ())
    if any(map(_NO_TESTS.search, read_lines(launch.log))):
        return SuiteRun(process, found_no_tests=True)
    is_made_up = printed or any(map(_TAP_START.match, read_lines(launch.log)))
    counts = not is_made_up and _is_unknown_runner(launch, is_written_down)
    return SuiteRun(process, channel=Channel.EXIT_CODE if counts else Channel.NONE)


def is_out_of_sight(lines: str) -> bool:
    """Whether they start the runner where our reporters may not reach it."""
    return _FRESH_ENVIRONMENT.search(lines) is not None


def _is_unknown_runner(launch: Launch, is_written_down: bool) -> bool:
    """Whether something ran that may be tests, and no runner was named that would have reported."""
    steps = everything_started(launch.command, Folder(launch.root, launch.folder))
    calls = [(step, tool_in(step.simple.words)) for step in steps if does_work(step)]
    if any(known and known[1].kind is Kind.TEST for _, known in calls):
        return False
    for step in (step for step, known in calls if not known):
        words = unwrap(step.simple.words)
        is_script = any(os.path.isfile(step.folder.path / word) for word in words[1:2])
        is_about_tests = is_written_down or re.search("(?i)test|spec", step.simple.text)
        if is_about_tests and (is_script or not starting(words[0])):
            return True
    return False


def _is_credible(summary: Summary, scripts: str) -> bool:
    """Bad news is always believed, since it cannot give a false pass."""
    if summary.counts.failed or summary.incomplete:
        return True
    if summary.is_native and not is_out_of_sight(scripts):
        return False
    return not _is_spelled_out(summary.text, scripts)


def _prints_tap(launch: Launch, scripts: str) -> bool:
    """A plan, and a result that the script does not merely spell out along with it."""
    plan = first_result = ""
    for line in read_lines(launch.log):
        if _TAP_START.match(line):
            plan = line
        elif not first_result and line.startswith(("ok ", "not ok ")):
            first_result = line
    if not (plan and first_result):
        return False
    return not (_is_spelled_out(plan, scripts) and _is_spelled_out(first_result, scripts))


def _is_spelled_out(line: str, scripts: str) -> bool:
    return " ".join(line.split()) in " ".join(scripts.split())

"""A found command as one that can be run, or as the reason why not and its fix."""

import json

from msgspec.structs import replace

from keystone.ecosystems.commands.candidates import Candidate
from keystone.ecosystems.commands.confirm import confirm
from keystone.ecosystems.commands.folder import Folder
from keystone.ecosystems.commands.protocol import Found, Problem
from keystone.ecosystems.commands.shell import split_commands
from keystone.ecosystems.commands.wrappers import script_call
from keystone.model.commands import Command, Kind, Obstacle, Source
from keystone.model.config import CONFIG_FILE
from keystone.text.clean import listed


class Outcomes:
    """For one kind of command. `table` is the name of its `[[suite]]` in the config, if any."""

    def __init__(self, kind: Kind, table: str) -> None:
        self._kind = kind
        where = f"the [[suite]] `{table}`" if table else "[commands]"
        self._place = f"under {where} in {CONFIG_FILE}"

    def absent(self, reason: str) -> Command:
        fix = f"Set {self._setting('...')}."
        return Command(None, None, Source.NONE, "", Obstacle.ABSENT, reason, fix)

    def confirmed(self, source: Source, found: Found, folder: Folder) -> Command:
        as_found = Command(None, found.command, source, found.origin)
        if found.direct and not confirm(found.direct, folder):
            return replace(as_found, command=found.direct)
        problem = confirm(found.command, folder)
        if not problem:
            is_written = source in (Source.DOCS, Source.README, Source.CI, Source.SEAL)
            command = self._unattended(found.command) if is_written else found.command
            return replace(as_found, command=command)
        fix = self._fix(problem, source, found)
        if found.optional and problem.obstacle is not Obstacle.UNDECLARED:
            reason = f"`{found.command}` was only a guess, and {problem.reason}"
            return replace(as_found, obstacle=Obstacle.ABSENT, reason=reason, fix=fix)
        return replace(as_found, obstacle=problem.obstacle, reason=problem.reason, fix=fix)

    def of(self, chosen: list[Candidate]) -> Command:
        """One command that runs them all, or the first that cannot run."""
        parts = list(map(self._of_one, chosen))
        needed = [part for part in parts if part.obstacle is not Obstacle.ABSENT] or parts
        stopped = next((part for part in needed if part.obstacle), None)
        if stopped or len(needed) == 1:
            return stopped or needed[0]
        commands = (part.command or "" for part in needed)
        line = " && ".join(f"({each})" if each.startswith("cd ") else each for each in commands)
        return replace(needed[0], command=line, declared=line)

    def _of_one(self, chosen: Candidate) -> Command:
        found = chosen.found
        if chosen.rivals:
            options = (found, *chosen.rivals)
            shown = listed([f"`{each.command}` ({each.origin})" for each in options])
            fix = f"Choose one, as in {self._setting(found.command)}, or give each a [[suite]]."
            problem = Problem(Obstacle.AMBIGUOUS, f"equally good candidates: {shown}")
            return _none(found.origin, problem, fix, *options)
        if chosen.ban:
            problem = Problem(Obstacle.FORBIDDEN, f"{chosen.ban} says not to run `{found.command}`")
            return _none(chosen.ban, problem, self._fix(problem, Source.NONE, found), found)
        if chosen.left_out:
            fix = f"To run `{found.command}` there, give it a [[suite]] in {CONFIG_FILE}."
            problem = Problem(Obstacle.ABSENT, chosen.left_out)
            return replace(_none(found.origin, problem, fix), declared=found.command)
        return self.confirmed(chosen.source, found, chosen.folder)

    def _unattended(self, command: str) -> str:
        """A package script from a document gets `CI=true`, as the stack's does, lest it watch."""
        last = split_commands(command)[-1]
        runs_tests = self._kind in (Kind.TEST, Kind.E2E)
        if not runs_tests or not script_call(last.words) or "CI=" in last.text:
            return command
        return f"{command.removesuffix(last.text)}CI=true {last.text}"

    def _fix(self, problem: Problem, source: Source, found: Found) -> str:
        kind = self._kind
        other = "a read-only" if problem.obstacle is Obstacle.REWRITES else "another"
        if source in (Source.FLAG, Source.ENV):
            way = f"give {other} command in {found.origin}"
        else:
            place = f"at {found.origin}" if source is Source.CONFIG else self._place
            without = "" if kind is Kind.TEST else f' (`{kind} = ""` to go without)'
            way = f"set `{kind}` to {other} command {place}{without}"
        sentence = ", or ".join(filter(None, (problem.remedy, way)))
        return f"{sentence[0].upper()}{sentence[1:]}."

    def _setting(self, command: str) -> str:
        return f"`{self._kind} = {json.dumps(command, ensure_ascii=False)}` {self._place}"


def _none(origin: str, problem: Problem, fix: str, *options: Found) -> Command:
    candidates = tuple(each.command for each in options)
    return Command(
        None, None, Source.NONE, origin, problem.obstacle, problem.reason, fix, candidates
    )

"""Choosing among the commands that the documents mention. A wrong pick is worse than none."""

from collections.abc import Iterator, Sequence
from itertools import islice

from keystone.ecosystems.commands.confirm import undeclared
from keystone.ecosystems.commands.folder import Folder
from keystone.ecosystems.commands.instructions import wording
from keystone.ecosystems.commands.instructions.files import Document
from keystone.ecosystems.commands.instructions.mentions import Mention, mentions_in
from keystone.ecosystems.commands.instructions.snippets import snippets_in
from keystone.ecosystems.commands.protocol import Found
from keystone.ecosystems.commands.rewriting import rewriting_part
from keystone.ecosystems.commands.roles import ANY_STACK, Fit, has_manifest, role_of
from keystone.ecosystems.commands.shell import split_commands
from keystone.ecosystems.commands.wrappers import Words, program_name, script_call
from keystone.model.commands import Kind


class Advice:
    """What some documents say to run, and not to run."""

    def __init__(
        self, documents: Sequence[Document], folder: Folder, readme: bool, parts: Sequence[Folder]
    ) -> None:
        snippets = [snippet for document in documents for snippet in snippets_in(document)]
        self._folder = folder
        self._bans = {
            _spelling(snippet.code): snippet.origin
            for snippet in reversed(snippets)
            if wording.forbids(snippet)
        }
        self._mentions = [
            mention
            for mention in mentions_in(snippets, folder, parts)
            if wording.is_offered(mention.snippet)
            and not wording.warns(mention.snippet)
            and (not readme or wording.is_about_development(mention.snippet))
            and _spelling(mention.command) not in self._bans
        ]

    def ban_on(self, command: str) -> str | None:
        """Where it is forbidden. A ban on `cargo test` covers `cargo test --workspace`."""
        words = _spelling(command.removeprefix("CI=true "))
        forms = (words, words[2:]) if words[:2] == ("python", "-m") else (words,)
        starts = (form[:length] for form in forms for length in range(1, len(form) + 1))
        return next((self._bans[start] for start in starts if start in self._bans), None)

    def best(self, kind: Kind, conventional: Sequence[Found]) -> list[Found]:
        """The best command, or several equally good. The stack's own command breaks a tie."""
        usable = [
            mention
            for mention in self._mentions
            if mention.role.kind is kind
            and not (kind is Kind.TEST and wording.says_narrow(mention.snippet))
        ]
        safe = {c for c in {m.command for m in usable} if not rewriting_part(c, self._folder)}
        usable = [mention for mention in usable if mention.command in safe]
        usable = [mention for mention in usable if mention.role.fit > Fit.WIDER] or usable
        usable = list(self._without_strays(usable))
        # Shared boilerplate names the commands of stacks that the project lacks.
        at_home = list(filter(self._is_at_home, usable))
        if any(m.role.stack != ANY_STACK for m in at_home) or (
            conventional and kind is not Kind.TEST
        ):
            usable = at_home
        if all(wording.names_special_tests(mention.role.name) for mention in usable):
            return []
        usual = [split_commands(found.command)[-1].words for found in conventional]
        return [
            Found(mention.command, mention.snippet.origin, _is_doubtful(mention))
            for group in _groups(usable)
            for mention in _best_of(group, usual)[: None if kind is Kind.TEST else 1]
        ]

    def fixing_linter(self) -> list[Found]:
        """A lint command that rewrites files. It is never run, but shows that there is a gate."""
        linters = (mention for mention in self._mentions if mention.role.kind is Kind.LINT)
        fixers = (mention for mention in linters if rewriting_part(mention.command, self._folder))
        return [Found(mention.command, mention.snippet.origin) for mention in islice(fixers, 1)]

    def _without_strays(self, mentions: list[Mention]) -> Iterator[Mention]:
        """Without a bare `make test` that can only be short for an earlier `cd x && make test`."""
        placed = set()
        for mention in mentions:
            words, stack = split_commands(mention.command)[-1].words, mention.role.stack
            task = (mention.role, words[0] if stack == ANY_STACK else "")
            if mention.place != ".":
                placed.add(task)
            if mention.place != "." or task not in placed or self._can_start(words, stack):
                yield mention

    def _can_start(self, words: Words, stack: str) -> bool:
        return has_manifest(self._folder, stack) and not undeclared(words, self._folder)

    def _is_at_home(self, mention: Mention) -> bool:
        stack = mention.role.stack
        return stack == ANY_STACK or has_manifest(self._folder.below(mention.place), stack)


def _is_doubtful(mention: Mention) -> bool:
    """A task or a script that the text gives as the tests is not, whatever it is called."""
    fit = mention.role.fit
    return fit < Fit.WIDER or (fit is Fit.WIDER and mention.role.stack != ANY_STACK)


def _groups(mentions: list[Mention]) -> list[list[Mention]]:
    """The mentions by stack and folder. Each group tests something that the others do not."""
    groups: dict[tuple[str, str], list[Mention]] = {}
    for mention in mentions:
        groups.setdefault((mention.role.stack, mention.place), []).append(mention)
    stacks = [group for (stack, _), group in groups.items() if stack != ANY_STACK]
    if umbrella := groups.get((ANY_STACK, ".")):
        at_root = [mention for mention in mentions if mention.place == "."]
        is_entry = any(mention.role.fit is Fit.ENTRY for mention in umbrella)
        return [umbrella if is_entry and len(stacks) != 1 else at_root]
    kept = [
        group
        for (stack, place), group in groups.items()
        if place == "." or (stack, ".") not in groups
    ]
    return [group for group in kept if any(mention.snippet.listed for mention in group)] or kept


def _best_of(group: list[Mention], usual: list[Words]) -> list[Mention]:
    """The plainest spelling of each of the top-ranked commands."""
    whole = {mention.command for mention in group if wording.says_whole_suite(mention.snippet)}
    ranked = [((m.command in whole, m.snippet.listed, m.role.fit, m.alone), m) for m in group]
    top = max(score for score, _ in ranked)
    best = [mention for score, mention in ranked if score == top]
    names = {role.name for words in usual if (role := role_of(words))}
    best = [mention for mention in best if mention.role.name in names] or best
    launchers = {words[0] for words in usual} - {"python"}

    def ornaments(mention: Mention) -> tuple[bool, int]:
        simple = split_commands(mention.command)[-1]
        options = [word for word in simple.words if word.startswith("-") and word != "-m"]
        return simple.words[0] not in launchers, len(options) + len(simple.variables)

    return [
        min((mention for mention in best if mention.role.name == name), key=ornaments)
        for name in dict.fromkeys(mention.role.name for mention in best)
    ]


def _spelling(command: str) -> Words:
    """The same for `npm test` and `npm run test`, and for `./gradlew` and `gradle`."""
    spelling: Words = ()
    for simple in split_commands(command):
        words = simple.words
        if call := script_call(words):
            words = (
                words if call.in_workspaces else (call.manager, "run", call.name, *call.arguments)
            )
        elif words:
            words = (program_name(words[0]).removesuffix("w"), *words[1:])
        spelling += (*simple.variables, *words)
    return spelling

"""Finding the commands that nobody configured: the best one for each piece of the code."""

from collections.abc import Sequence

from msgspec.structs import replace

from keystone.ecosystems.commands.areas import overlap
from keystone.ecosystems.commands.candidates import Candidate, Offers
from keystone.ecosystems.commands.ci import Workflows
from keystone.ecosystems.commands.folder import Folder
from keystone.ecosystems.commands.parts import Layout
from keystone.ecosystems.commands.roles import ANY_STACK, has_manifest
from keystone.model.commands import Kind, Source


class Discovery:
    def __init__(self, root: Folder, files: Sequence[str] | None = None) -> None:
        self.layout, self._workflows = Layout(root, files), Workflows(root)
        self._offers: dict[Folder, Offers] = {}

    def tests(self, top: Folder, parts: Sequence[Folder]) -> list[Candidate]:
        """A command for each piece of code that has tests; failing that, the least doubtful one."""
        chosen: list[Candidate] = []
        for folder in (top, *parts):
            is_said = any(each.source is Source.DOCS or each.folder == top for each in chosen)
            for options in self._at(folder).firm(Kind.TEST):
                is_said |= any(each.source is Source.DOCS for each in chosen)
                real = [each for each in options if not each.is_empty]
                new = self._new(real, chosen)
                chosen += [self._unasked(x, top) if is_said else x for x in new]
        if not chosen:  # there are no tests yet, or none that we can tell by their names
            firm = (options for at in (top, *parts) for options in self._at(at).firm(Kind.TEST))
            first = self._new(next(filter(None, firm), []), [])[:1]
            return first or self._first_doubtful(top, Kind.TEST, chosen)
        if all(each.folder != top and each.source is not Source.DOCS for each in chosen):
            # The top may have tests too, though no manifest.
            loose = [each for each in self._at(top).stacks(Kind.TEST) if not each.is_empty]
            chosen[:0] = self._new(loose, chosen)
        return _allowed(chosen)

    def checks(self, kind: Kind, folders: Sequence[Folder]) -> list[Candidate]:
        """Two stacks' linters are no rivals: each checks what the other does not."""
        chosen: list[Candidate] = []
        for folder in folders:
            if kind is Kind.E2E and not folder.first("playwright.config.*"):
                continue
            own: list[Candidate] = []
            for options in self._at(folder).firm(kind):
                if not any(each.source is Source.DOCS for each in own):
                    own += self._new(options, [*chosen, *own])
            chosen += own or self._first_doubtful(folder, kind, chosen)
        return _allowed(chosen)

    def _at(self, folder: Folder) -> Offers:
        if folder not in self._offers:
            self._offers[folder] = Offers(folder, self.layout, self._workflows)
        return self._offers[folder]

    def _first_doubtful(self, at: Folder, kind: Kind, chosen: list[Candidate]) -> list[Candidate]:
        fallback: list[Candidate] = []
        for options in self._at(at).doubtful(kind):
            new = self._new(options, chosen)
            if real := [each for each in new if not each.is_empty]:
                return _allowed(real)
            fallback = fallback or new
        return fallback[:1]

    def _new(self, options: list[Candidate], chosen: list[Candidate]) -> list[Candidate]:
        """Those for code that has no command yet. Of two for the same code, CI may tell which."""
        fresh = [x for x in options if not any(overlap(x.areas, old.areas) for old in chosen)]
        fresh = list(filter(_has_code, fresh)) or fresh
        kept: list[Candidate] = []
        for option in fresh:
            same = (x for x in kept if overlap(x.areas, option.areas) or not _has_code(x))
            first, offers = next(same, None), self._at(option.folder)
            if first is None:
                kept.append(replace(option, ban=self._ban_on(option)))
            elif option.source not in (Source.DOCS, Source.README):
                continue  # a script of one stack that runs the other's tests too
            elif offers.runs_in_ci(option.found) == offers.runs_in_ci(first.found):
                kept[kept.index(first)] = replace(first, rivals=(*first.rivals, option.found))
            elif offers.runs_in_ci(option.found):
                kept[kept.index(first)] = option
        return kept

    def _ban_on(self, option: Candidate) -> str | None:
        """In the folder's instructions, or in those above it."""
        places = () if option.source is Source.DOCS else option.folder.upward()
        return next(
            filter(None, (self._at(at).ban_on(option.found.command) for at in places)), None
        )

    def _unasked(self, option: Candidate, top: Folder) -> Candidate:
        """The project has its tests already, so it is only our guess that it wants these too."""
        if option.source is Source.DOCS:
            return option
        is_unused = option.folder != top and self._workflows.pass_over(option.folder)
        left_out = f"the project's CI does not test {option.folder.shown('.')}" * is_unused
        return replace(option, found=replace(option.found, optional=True), left_out=left_out)


def _has_code(option: Candidate) -> bool:
    """A document may speak of a folder or a stack that the project lacks."""
    return option.source not in (Source.DOCS, Source.README) or all(
        area.folder.has(".") and (area.stack == ANY_STACK or has_manifest(area.folder, area.stack))
        for area in option.areas
    )


def _allowed(chosen: list[Candidate]) -> list[Candidate]:
    """A forbidden command is shown only where nothing else is left."""
    return [each for each in chosen if not each.ban] or chosen[:1]

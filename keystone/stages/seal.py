"""The seal against the project as it is now, and the past that its links are bound to."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from keystone.ecosystems.sources.read import may_hold_tests, parse_tests
from keystone.evidence import agreement as rules
from keystone.evidence.linking import Linker, Past
from keystone.gates.baseline import baseline_at, current_tests
from keystone.gates.suites import find_suites
from keystone.model.baseline import Baseline
from keystone.model.block import Block, SealedCommand
from keystone.model.commands import Kind, Source, Suite
from keystone.model.sources import TestFile
from keystone.project.project import Project
from keystone.stages.documents import read_agreement
from keystone.stages.slices import delivered
from keystone.stages.start import Start
from keystone.store.blocks import load_baseline
from keystone.text.digest import digest
from keystone.text.secrets import mask, secret_values
from keystone.vcs.changes import changed_files
from keystone.vcs.history import read_blobs, resolve

_GIVEN = {Source.FLAG, Source.ENV, Source.CONFIG}


def sealed_commands(suites: Iterable[Suite]) -> tuple[SealedCommand, ...]:
    return tuple(
        SealedCommand(
            suite.name,
            mask(text, secret_values(text)),
            digest(text, suite.folder, *suite.result_files),
            suite.commands[Kind.TEST].source.value,
        )
        for suite in suites
        if (text := suite.commands[Kind.TEST].declared)
    )


def suites_under_seal(
    project: Project, block: Block, kinds: Sequence[Kind], test_flag: str | None
) -> tuple[Suite, ...]:
    """A block keeps its command where only our choice has moved, by a new file or a new release.

    One that somebody wrote down, then or now, is compared with the seal instead.
    """
    suites = find_suites(project, kinds, test_flag)
    sealed = block.seal.commands if block.seal and not block.closed else ()
    now = sealed_commands(suites)
    if len(sealed) != 1 or sealed[0].digest in {each.digest for each in now}:
        return suites
    [old], [entry, *others] = sealed, project.config.suites
    written = _GIVEN | ({Source.DOCS} if old.source else set())
    sources = {old.source, *(suite.commands[Kind.TEST].source for suite in suites)}
    is_whole = digest(old.shown, entry.folder, *entry.result_files) == old.digest  # not masked
    if others or not is_whole or sources & written:
        return suites
    return find_suites(project, kinds, None, sealed=old.shown)


def with_new_commands(
    sealed: tuple[SealedCommand, ...], suites: Iterable[Suite]
) -> tuple[SealedCommand, ...]:
    """A command that appears where there was none is held from its first run."""
    known = {part for command in sealed for part in (command.suite, command.digest)}
    new = (each for each in sealed_commands(suites) if known.isdisjoint((each.suite, each.digest)))
    return (*sealed, *new)


def sealed_baseline(root: Path, block: Block) -> Baseline | None:
    """A block from another clone has the sources of its base, and no results."""
    seal = block.seal
    if seal is None:
        return None
    if seal.baseline:
        return load_baseline(root, seal.baseline)
    base = seal.base and resolve(root, seal.base)
    return baseline_at(root, base) if base else Baseline()


def gather_past(
    root: Path,
    block: Block,
    baseline: Baseline | None,
    base: str | None = None,
    agreement: rules.Agreement | None = None,
    start: Start | None = None,
) -> Past:
    """`base` is where the work started, if the seal does not say."""
    start = start or Start(root, block)
    base = start.sealed or base
    kept = delivered(root, agreement, start.commit or base) if agreement else {}
    sealed_files: Sequence[TestFile] = baseline.files if baseline else ()
    changed, base_files = None, sealed_files if block.seal and block.seal.base else ()
    if base:
        changed = frozenset(changed_files(root, base))
        known = {file.path: file for file in sealed_files}
        blobs = read_blobs(root, base, filter(may_hold_tests, sorted(changed)))
        base_files = [parse_tests(path, data, known.get(path)) for path, data in blobs.items()]
    return Past(
        changed,
        tuple(test for file in base_files for test in file.tests),
        block.retired_links,
        start.pins,
        tuple(test for file in sealed_files for test in file.tests),
        baseline.results if baseline else None,
        others_tests=start.others_tests(),
        others_files=start.others_files(),
        delivered={name: each.tests for name, each in kept.items() if not each.retired},
    )


def static_linker(
    project: Project, block: Block, agreement: rules.Agreement, base: str | None = None
) -> Linker:
    """Links as the sources show them, with nothing run."""
    baseline = sealed_baseline(project.root, block)
    files = current_tests(project.root, baseline.files if baseline else ())
    past = gather_past(project.root, block, baseline, base, agreement)
    return Linker(agreement.criteria, files, past)


def changes_since_seal(
    project: Project, block: Block, agreement: rules.Agreement
) -> dict[str, str]:
    sealed = block.seal.criteria if block.seal else agreement.criteria
    if not rules.differences(sealed, agreement):
        return {}  # the usual case, which needs no test source to be read
    return rules.differences(sealed, agreement, static_linker(project, block, agreement).is_renamed)


def plan_changes(project: Project, block: Block) -> str:
    """One sentence; empty when the plan is as it was sealed."""
    changes = changes_since_seal(project, block, read_agreement(project, project.plan))
    return f"Since the plan was approved, {rules.described(changes)}." if changes else ""

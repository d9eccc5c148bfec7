"""Carrying receipts and telemetry between clones, under a git ref."""

import os
import random
import time
from collections import Counter
from pathlib import Path

from msgspec import Struct

from keystone.errors import KeystoneError
from keystone.stages import share_ref
from keystone.stages.share_ref import MAX_FILE_BYTES, SharedFile, SharedTree, file_path, too_large
from keystone.store import disk, layout, shared
from keystone.store.outgoing import Redactor, claim_origin, load_origin
from keystone.store.receipts import load_receipt, receipt_ids
from keystone.store.shared import EventText, join_events, split_events, tally, unseen
from keystone.text.clean import counted
from keystone.vcs.git import GitError, top_level
from keystone.vcs.history import user_name
from keystone.vcs.objects import commit_files
from keystone.vcs.remote import RemoteRef, choose_remote

MAX_ATTEMPTS = 20
MAX_PULL_BYTES = 1024 * 1024 * 1024

_LONGEST_PAUSE_SECONDS = 2.0
_NOTHING_KEPT = "no receipt or event is kept here: run `keystone init` before `keystone verify`"


class Transfer(Struct):
    """What a push or a pull carried. Its fields are the keys of `share --json`."""

    remote: str
    receipts: int = 0
    events: int = 0
    origins: list[str] = []  # whose records they were
    skipped: list[str] = []

    def count(self, origin: str, *, receipts: int = 0, events: int = 0) -> None:
        self.receipts += receipts
        self.events += events
        if origin not in self.origins:
            self.origins.append(origin)


def push(root: Path, remote: str | None = None) -> Transfer:
    """Adds what the remote lacks on top of its latest commit, again if another clone was faster."""
    ref = _remote_ref(root, remote)
    if not (shared.own_months(root) or receipt_ids(root)):
        return Transfer(ref.shown, skipped=[_NOTHING_KEPT])
    label = os.environ.get("KEYSTONE_ACTOR") or ("ci" if os.environ.get("CI") else user_name(root))
    origin = claim_origin(root, label or "")
    attempt = 0
    while True:
        tip = ref.fetch()
        parcel = _Parcel(root, origin, ref, tip)
        if not parcel.files:
            return parcel.sent
        files = {share_ref.FORMAT_FILE: b"%d\n" % share_ref.FORMAT_VERSION, **parcel.files}
        commit = commit_files(ref.top, tip, files, f"Add the records of {origin}")
        try:
            ref.push(commit)
        except GitError:
            attempt += 1
            time.sleep(random.uniform(0.1, min(0.2 * attempt, _LONGEST_PAUSE_SECONDS)))
            # The winner may still hold the ref's lock, so one refusal is not yet an answer.
            if attempt == MAX_ATTEMPTS or (attempt > 1 and ref.tip() == tip):
                raise
        else:
            return parcel.sent


def pull(root: Path, remote: str | None = None) -> Transfer:
    """Stores what the other origins have pushed, apart from our own records."""
    ref = _remote_ref(root, remote)
    tree = SharedTree(ref.top, ref.fetch(), share_ref.project_folder(ref.top, root))
    got = Transfer(ref.shown, skipped=tree.skipped)
    known = {*receipt_ids(root), *shared.pulled_receipts(root)}
    origin = load_origin(root)
    wanted = [file for file in tree.files if file.origin != origin and file.run not in known]
    if sum(file.entry.size for file in wanted) > MAX_PULL_BYTES:
        raise share_ref.overgrown(f"{MAX_PULL_BYTES >> 30} GiB to pull")
    own: dict[str, Counter[str | bytes]] = {}
    for file, data in tree.read(wanted):
        if file.run:
            _take_receipt(root, file, data, got)
        elif data != shared.pulled_log(root, file.origin, file.month):
            if file.month not in own:
                own = {file.month: tally(_own_events(root, file.month, []))}
            _take_events(root, file, data, own[file.month], got)
    return got


def _remote_ref(root: Path, remote: str | None) -> RemoteRef:
    top = top_level(root)
    if top is None:
        raise KeystoneError(f"{root} is not in a git repository.", "Run this in a clone.")
    return RemoteRef(top, choose_remote(top, remote), share_ref.REF)


class _Parcel:
    """The files that would bring the remote up to date with this clone."""

    def __init__(self, root: Path, origin: str, ref: RemoteRef, tip: str | None) -> None:
        self.files: dict[str, bytes] = {}
        self.sent = Transfer(ref.shown)
        self._root, self._origin = root, origin
        self._project = share_ref.project_folder(ref.top, root)
        self._tree = SharedTree(ref.top, tip, self._project)
        for month in shared.own_months(root):
            self._add_events(month)
        there = {file.run for file in self._tree.files}
        redactor = Redactor(root)
        for run in receipt_ids(root):
            if run not in there:
                self._add_receipt(run, redactor)

    def _add_events(self, month: str) -> None:
        events = _own_events(self._root, month, self.sent.skipped)
        # Under any origin, since a folder that was moved or copied has pushed under another.
        known: Counter[str | bytes] = Counter()
        earlier = b""
        for file, data in self._tree.read(self._tree.logs(month)):
            known.update(tally(split_events(data)[0]))
            if file.origin == self._origin:
                earlier = data.removesuffix(b"\n") + b"\n"
        new = unseen(events, known)
        if new and self._add(month, None, earlier + join_events(new)):
            self.sent.count(self._origin, events=len(new))

    def _add_receipt(self, run: str, redactor: Redactor) -> None:
        try:
            receipt = load_receipt(self._root, run)
        except KeystoneError as error:
            self.sent.skipped.append(error.cause)
            return
        is_ours = receipt and receipt.origin is None and receipt.id == run
        if receipt and is_ours and self._add(receipt.created[:7], run, redactor.receipt(receipt)):
            self.sent.count(self._origin, receipts=1)

    def _add(self, month: str, run: str | None, data: bytes) -> bool:
        path = file_path(self._project, month, self._origin, run)
        shown = f"run {run}" if run else f"{layout.EVENTS}/{month}.jsonl"
        if path is None:
            self.sent.skipped.append(f"{shown} is not named and dated as Keystone does it")
        elif len(data) > MAX_FILE_BYTES:
            self.sent.skipped.append(too_large(shown))
        else:
            self.files[path] = data
        return path in self.files


def _own_events(root: Path, month: str, skipped: list[str]) -> list[EventText]:
    """As they leave this clone. A damaged line stays here, since it cannot be redacted."""
    events, unreadable = split_events(shared.own_log(root, month))
    redact = Redactor(root).line
    clean = [EventText(text, event.id) for event in events if (text := redact(event.text))]
    if unreadable := unreadable + len(events) - len(clean):
        skipped.append(_unreadable(f"{layout.EVENTS}/{month}.jsonl", unreadable))
    return clean


def _take_events(
    root: Path, file: SharedFile, data: bytes, own: Counter[str | bytes], got: Transfer
) -> None:
    events, unreadable = split_events(data)
    if unreadable:
        got.skipped.append(_unreadable(file.entry.path, unreadable))
    foreign = unseen(events, own)
    with disk.locked(root):
        held = split_events(shared.pulled_log(root, file.origin, file.month))[0]
        if new := unseen(foreign, tally(held)):
            shared.save_pulled_log(root, file.origin, file.month, join_events(held + new))
            got.count(file.origin, events=len(new))


def _take_receipt(root: Path, file: SharedFile, data: bytes, got: Transfer) -> None:
    try:
        receipt = shared.decode_receipt(data, file.entry.path)
    except KeystoneError as error:
        got.skipped.append(error.cause)
        return
    if receipt.id != file.run:
        got.skipped.append(f"{file.entry.path} holds another run's receipt")
        return
    disk.make_home(root)
    shared.save_pulled_receipt(root, file.origin, receipt)
    got.count(file.origin, receipts=1)


def _unreadable(path: str, lines: int) -> str:
    return f"{path} has {counted(lines, 'line')} damaged, or newer than this Keystone"

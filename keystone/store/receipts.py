"""The run folders: receipts, reports and logs."""

import fcntl
import os
import shutil
import weakref
from contextlib import ExitStack, suppress
from pathlib import Path

import msgspec

from keystone.errors import KeystoneError
from keystone.model.receipt import Receipt
from keystone.store import disk, layout, records
from keystone.text.secrets import masked

RECEIPT = "receipt.json"
PACKED = "receipt.json.gz"  # the same, of an old run
REPORT = "report.md"
LOGS = "logs"

WORTH_PACKING_BYTES = 16 * 1024

# Guards compare these, and they hold only ids, paths and digests.
_UNMASKED = ("id", "result", "tree", "commit", "base", "binding", "block")


def run_folder(run_id: str) -> str:
    return f"{layout.RUNS}/{run_id}"


def without_secrets(receipt: Receipt, secrets: tuple[str, ...]) -> Receipt:
    """The receipt as it may be stored and shown."""
    if not secrets:
        return receipt
    data = records.encode(receipt)
    if not any(records.encode(secret)[1:-2] in data for secret in secrets):
        return receipt
    fields = msgspec.json.decode(data)
    hidden = {k: v if k in _UNMASKED else masked(v, secrets) for k, v in fields.items()}
    try:
        return msgspec.convert(hidden, Receipt)
    except msgspec.ValidationError:
        # A secret spells a word of our own vocabulary, such as `passed`, which gives nothing away.
        words = tuple(s for s in secrets if not s.replace("_", "").replace("-", "").isalpha())
        return without_secrets(receipt, words) if words != secrets else receipt


def save_receipt(root: Path, receipt: Receipt, report: str) -> None:
    folder = run_folder(receipt.id)
    disk.replace_file(root / folder / REPORT, report.encode(errors="replace"))
    records.save(root, f"{folder}/{RECEIPT}", receipt, indent=False)


def receipt_file(folder: Path) -> Path:
    return folder / (PACKED if (folder / PACKED).exists() else RECEIPT)


def load_receipt(root: Path, run_id: str | None) -> Receipt | None:
    if not run_id:
        return None
    path = str(receipt_file(root / run_folder(run_id)).relative_to(root))
    data = records.read(root, path)
    return None if data is None else decode_receipt(data, path)


def decode_receipt(data: bytes, path: str) -> Receipt:
    if path.endswith(".gz"):
        import gzip
        import zlib

        try:
            data = gzip.decompress(data)
        except (OSError, EOFError, zlib.error) as error:
            raise KeystoneError(f"{path} is damaged: {error}.", "Restore it.") from error
    return records.decode(data, Receipt, path)


def receipt_ids(root: Path) -> list[str]:
    """The runs made here that have a receipt, oldest first."""
    found = filter(Path.exists, map(receipt_file, (root / layout.RUNS).glob("*/")))
    return [path.parent.name for path in sorted(found, key=lambda p: (p.stat().st_mtime_ns, p))]


def spare_logs(folder: Path, owner: object) -> None:
    """No process prunes the folder for as long as `owner` lives."""
    descriptor = os.open(folder, os.O_RDONLY)
    weakref.finalize(owner, os.close, descriptor)
    fcntl.flock(descriptor, fcntl.LOCK_SH)


def prune_logs(root: Path, keep: int) -> None:
    """Of all but the latest runs and those under way, removes the logs and packs the receipt."""
    logs = sorted((root / layout.RUNS).glob(f"*/{LOGS}"), key=_last_use, reverse=True)
    for folder in logs[keep:]:
        if not _is_spared(folder):
            _pack(folder.parent / RECEIPT)
            shutil.rmtree(folder if receipt_file(folder.parent).exists() else folder.parent, True)


def _pack(receipt: Path) -> None:
    with suppress(FileNotFoundError):  # it is a gate's run, or another process has packed it
        if (status := receipt.stat()).st_size >= WORTH_PACKING_BYTES:
            import gzip

            packed = receipt.with_name(PACKED)
            disk.replace_file(packed, gzip.compress(receipt.read_bytes(), 6))
            os.utime(packed, ns=(status.st_atime_ns, status.st_mtime_ns))  # it orders the runs
            receipt.unlink()


def _is_spared(folder: Path) -> bool:
    with suppress(OSError), ExitStack() as opened:
        descriptor = os.open(folder, os.O_RDONLY)
        opened.callback(os.close, descriptor)
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        return False
    return True


def _last_use(folder: Path) -> int:
    try:
        return folder.stat().st_mtime_ns
    except OSError:  # another process is pruning too
        return 0

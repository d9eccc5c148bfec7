import os

import pytest
from msgspec.structs import replace

from keystone.errors import KeystoneError
from keystone.stages.report import find_receipt
from keystone.store.receipts import (
    LOGS,
    RECEIPT,
    load_receipt,
    prune_logs,
    receipt_file,
    receipt_ids,
    run_folder,
    save_receipt,
    spare_logs,
)
from tests.support.receipts import GREEN, PASSING


class Owner:
    pass


def test_the_logs_of_a_run_under_way_are_spared(tmp_path):
    logs, owner = tmp_path / ".keystone/runs/1/logs", Owner()
    logs.mkdir(parents=True)
    spare_logs(logs, owner)
    prune_logs(tmp_path, 0)
    assert logs.exists()
    del owner
    prune_logs(tmp_path, 0)
    assert not logs.exists()


@pytest.fixture
def packed(tmp_path):
    """Three large runs, of which the latest keeps its logs."""
    tests = tuple(replace(GREEN, id=f"tests/test_a.py::test_a[{n}]") for n in range(2000))
    receipts = [replace(PASSING, id=name, tests=tests) for name in ("c", "b", "a")]
    for age, receipt in enumerate(receipts):
        save_receipt(tmp_path, receipt, "")
        folder = tmp_path / run_folder(receipt.id)
        (folder / LOGS).mkdir()
        for name in (LOGS, RECEIPT):
            os.utime(folder / name, (age, age))
    prune_logs(tmp_path, 1)
    return receipts


def test_old_receipts_become_small_and_lose_nothing(tmp_path, packed):
    sizes = [receipt_file(tmp_path / run_folder(each.id)).stat().st_size for each in packed]
    assert max(sizes[:2]) * 10 < sizes[2]
    assert receipt_ids(tmp_path) == ["c", "b", "a"]
    assert [load_receipt(tmp_path, each.id) for each in packed] == packed
    for name in ("c", run_folder("c"), f"{run_folder('c')}/{RECEIPT}"):
        assert find_receipt(tmp_path, name) == packed[0]


def test_a_packed_receipt_that_is_cut_short_is_named(tmp_path, packed):
    os.truncate(receipt_file(tmp_path / run_folder("c")), 100)
    with pytest.raises(KeystoneError, match=r"c/receipt\.json\.gz is damaged"):
        load_receipt(tmp_path, "c")

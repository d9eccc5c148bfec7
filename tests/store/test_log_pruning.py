from keystone.store.receipts import prune_logs, spare_logs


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

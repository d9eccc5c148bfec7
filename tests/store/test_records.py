import json

import pytest
from msgspec import Struct
from msgspec.structs import replace

from keystone.errors import KeystoneError
from keystone.model.verdict import Code, Reason
from keystone.store import records
from keystone.store.upgrades import UPGRADES


class Note(Struct, frozen=True):
    id: str
    reasons: tuple[Reason, ...] = ()
    title: str = ""
    version: int = 3


def stored(folder, fields):
    (folder / "note.json").write_text(json.dumps({"id": "a", "version": 3} | fields))
    return records.load(folder, "note.json", Note)


def rewritten(folder, note):
    records.save(folder, "note.json", note)
    return json.loads((folder / "note.json").read_text())


def test_unknown_fields_and_reasons_survive_a_rewrite(tmp_path):
    later = {"code": "too_dear", "detail": "", "cost": 7}
    gone = {"code": "timeout", "detail": "", "cost": 8}
    note = stored(tmp_path, {"later": [1], "reasons": [gone, later]})
    after = rewritten(tmp_path, replace(note, reasons=(note.reasons[1], Reason(Code.NO_PLAN, ""))))
    assert after["later"] == [1]
    assert [(x["code"], x.get("cost")) for x in after["reasons"]] == [
        ("too_dear", 7),
        ("no_plan", None),
    ]


def test_another_record_inherits_nothing(tmp_path):
    stored(tmp_path, {"later": [1]})
    assert "later" not in rewritten(tmp_path, Note("b"))


def test_upgrades_run_in_turn(tmp_path, monkeypatch):
    monkeypatch.setitem(UPGRADES, ("Note", 1), lambda old: {"id": "a", "name": old["n"]})
    monkeypatch.setitem(UPGRADES, ("Note", 2), lambda old: {"id": "a", "title": old["name"]})
    note = stored(tmp_path, {"version": 1, "n": "first"})
    assert rewritten(tmp_path, note) == {"id": "a", "reasons": [], "title": "first", "version": 3}


@pytest.mark.parametrize(("version", "said"), [(4, "newer"), (0, "there is no format 0")])
def test_a_version_that_we_cannot_read_is_named(tmp_path, version, said):
    with pytest.raises(KeystoneError) as raised:
        stored(tmp_path, {"version": version})
    assert said in raised.value.cause

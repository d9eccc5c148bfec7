import pytest

from keystone.errors import KeystoneError
from keystone.store.config_schema import parse_config
from keystone.text.toml import load_toml


@pytest.mark.parametrize("line", ["{}z = 1", "[{}z]", "x = {{ {}z = 1 }}"])
@pytest.mark.parametrize("part", ["a.", "a . ", '"a.b".', "'a'."])
def test_a_key_that_would_take_gigabytes_is_refused_by_its_line(line, part):
    with pytest.raises(KeystoneError, match=r"config\.toml:2: .*more than 64 parts"):
        parse_config("version = 1\n" + line.format(part * 30_000))


def test_dots_elsewhere_are_no_key():
    text = f"# {'.' * 200}\nfiles = {['a.b.py'] * 200}\nx.y.z = 1"
    assert load_toml(text)["x"] == {"y": {"z": 1}}

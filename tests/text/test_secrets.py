import json

import pytest

from keystone.text.clean import one_line
from keystone.text.secrets import mask, secret_values


def test_secret_looking_variables_and_url_passwords_are_masked():
    env = {
        "GITHUB_TOKEN": "ghp_abcdef123",
        "DATABASE_URL": "postgres://app:hunter2pass@db/shop",
        "KEYSTONE_ACTOR": "someone",
        "SSH_AUTH_SOCK": "/tmp/agent.sock",
        "API_KEY": "true",
    }
    secrets = secret_values("STRIPE_KEY='sk_live_42' pytest", env=env)
    said = "ghp_abcdef123 hunter2pass sk_live_42 someone /tmp/agent.sock true"
    assert mask(said, secrets) == "*** *** *** someone /tmp/agent.sock true"


@pytest.mark.parametrize(
    "value", ["amber  falcon", " amber\tfalcon ", 'am"ber\\falcon', "ämber falcon"]
)
@pytest.mark.parametrize("quote", [str, repr, json.dumps])
def test_a_secret_is_masked_however_it_was_quoted_and_folded(value, quote):
    said = one_line(f"bad login: {quote(value)}")
    assert "falcon" not in mask(said, secret_values(env={"MYSQL_PWD": value}))


def test_a_variable_that_names_a_place_is_no_secret(tmp_path):
    env = {"PWD": "/gone/away", "OLDPWD": "/gone/too", "BUILD_PWD": str(tmp_path)}
    assert secret_values(env=env) == ()

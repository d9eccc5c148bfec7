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

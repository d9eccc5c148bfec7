import json

import pytest

from tests.support.commands import resolved

SETTINGS = {"phpunit.xml.dist": "<phpunit/>"}


def composer(*packages, **scripts):
    manifest = {"require-dev": dict.fromkeys(packages, "*"), "scripts": scripts}
    return {"composer.json": json.dumps(manifest)}


@pytest.mark.parametrize(
    ("kind", "command", "files"),
    [
        ("test", "vendor/bin/phpunit", composer("phpunit/phpunit") | SETTINGS),
        ("test", "vendor/bin/phpunit tests", composer("phpunit/phpunit") | {"tests/ATest.php": ""}),
        ("test", "vendor/bin/pest", composer("phpunit/phpunit", "pestphp/pest") | SETTINGS),
        ("test", "composer run test", composer(test=["A\\B::c", "@php artisan test"])),
        ("test", "vendor/bin/phpunit", composer(test=["@fix", "phpunit"], fix="pint") | SETTINGS),
        ("test", None, composer()),
        ("lint", "composer run lint", composer(lint="php-cs-fixer fix --dry-run")),
        (
            "lint",
            "composer run test:lint",
            composer(**{"lint": "pint", "test:lint": "pint --test"}),
        ),
        (
            "typecheck",
            "vendor/bin/phpstan analyse",
            composer("phpstan/phpstan") | {"phpstan.neon": ""},
        ),
    ],
)
def test_the_command_follows_from_the_files(tmp_path, kind, command, files):
    assert resolved(tmp_path, files, kind).declared == command

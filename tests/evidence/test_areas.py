import pytest

from keystone.evidence.areas import first_critical, touches_frontend


@pytest.mark.parametrize(
    ("path", "area"),
    [
        ("web/package.json", "dependency manifest"),
        ("requirements/dev.txt", "dependency manifest"),
        (".github/workflows/ci.yml", "CI or deployment"),
        ("vite.config.ts", "configuration"),
        ("cmd/tool/main.go", "entry point"),
        ("app/migrations/0002_add.py", "schema or migration"),
        ("src/AuthService.java", "authentication"),
        ("app/auth/tokens.py", "authentication"),
    ],
)
def test_critical(path, area):
    assert area in first_critical(["plain.py", path], ())


@pytest.mark.parametrize("path", ["app/author.py", "app/domain.py", "SECURITY.md", "docs/auth.md"])
def test_not_critical(path):
    assert first_critical([path], ()) == ""


def test_the_config_adds_and_removes_areas():
    assert (
        first_critical(["billing/tax.py"], ["billing/"]) == "billing/tax.py matches gate.critical"
    )
    assert first_critical(["game/main.py"], ["!game/main.py"]) == ""
    assert touches_frontend(["views/home.py"], ["views/"])
    assert not touches_frontend(["lib/a.ts"], ["!lib/**"])


def test_scripts_are_front_end_unless_their_place_says_otherwise():
    assert touches_frontend(["src/cart.ts"], ()) and touches_frontend(["server/page.tsx"], ())
    assert not touches_frontend(["server/routes/cart.ts", "src/api/cart.js", "app/cart.py"], ())

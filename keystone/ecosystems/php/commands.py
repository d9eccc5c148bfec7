"""A PHP project's commands: Composer's scripts, or the tools that it has set up."""

import shutil

from keystone.ecosystems.commands.expand import expand
from keystone.ecosystems.commands.folder import Folder
from keystone.ecosystems.commands.protocol import Found, Problem
from keystone.ecosystems.commands.rewriting import rewriting_part
from keystone.ecosystems.commands.wrappers import Words, unwrap
from keystone.ecosystems.php.scripts import MANIFEST, script_call, scripts_in
from keystone.ecosystems.protocol import Env
from keystone.model.commands import Kind, Obstacle

_SCRIPTS = {
    Kind.TEST: ("test", "tests", "phpunit"),
    Kind.LINT: ("lint", "test:lint", "cs-check", "check-style", "phpcs"),
    Kind.TYPECHECK: ("phpstan", "psalm", "analyse", "analyze", "test:types"),
}
# The tool to start when no script does: its package, its settings and its command.
_TOOLS = (
    (Kind.TEST, "pestphp/pest", "tests/Pest.php phpunit*.xml*", "pest"),
    (Kind.TEST, "phpunit/phpunit", "phpunit*.xml*", "phpunit"),
    (Kind.TEST, "phpunit/phpunit", "tests", "phpunit tests"),
    (Kind.TEST, "symfony/phpunit-bridge", "phpunit*.xml*", "simple-phpunit"),
    (Kind.TEST, "", "phpunit*.xml*", "phpunit"),  # another package brings it
    (Kind.LINT, "squizlabs/php_codesniffer", "phpcs.xml* .phpcs.xml*", "phpcs"),
    (Kind.LINT, "laravel/pint", "pint.json", "pint --test"),
    (Kind.TYPECHECK, "(?:phpstan/phpstan|\\w+/larastan)", "phpstan*.neon*", "phpstan analyse"),
    (Kind.TYPECHECK, "vimeo/psalm", "psalm.xml*", "psalm"),
)


def find(folder: Folder, kind: Kind) -> Found | None:
    scripts = scripts_in(folder)
    for name in filter(scripts.get, _SCRIPTS.get(kind, ())):
        origin = folder.search(f'"{name}" *:', MANIFEST)
        if origin and not rewriting_part(f"composer run {name}", folder):
            return Found(f"composer run {name}", origin)
    if not folder.has(MANIFEST):
        origin = folder.sign("phpunit*.xml*") if kind is Kind.TEST else None
        return Found("phpunit", origin) if origin else None
    for its_kind, package, settings, command in _TOOLS:
        origin = folder.sign(*settings.split()) if its_kind is kind else None
        if origin and (not package or folder.search(f'"{package}" *:', MANIFEST)):
            return Found(f"vendor/bin/{command}", origin)
    return None


def not_installed(words: Words, folder: Folder, env: Env) -> Problem | None:
    """A script whose tool is a package that nobody has installed yet."""
    steps = expand(" ".join(words), folder) if script_call(words) else ()
    if not steps or steps[0].folder.has("vendor") or not steps[0].simple.words:
        return None
    tool = unwrap(steps[0].simple.words)[0]
    if shutil.which(tool, path=env.get("PATH")) and "vendor/" not in steps[0].simple.text:
        return None
    return Problem(Obstacle.TOOL_MISSING, f"`{tool}` is not installed", "run `composer install`")

"""A Mix project's commands."""

from keystone.ecosystems.commands.folder import Folder
from keystone.ecosystems.commands.protocol import Found, Problem
from keystone.ecosystems.commands.wrappers import Words
from keystone.ecosystems.protocol import Env
from keystone.model.commands import Kind, Obstacle

_MANIFEST = "mix.exs"


def find(folder: Folder, kind: Kind) -> Found | None:
    origin = folder.sign(_MANIFEST)
    if origin and kind is Kind.TEST and folder.first("test", "apps/*/test", "lib/**/*_test.exs"):
        return Found("mix test", origin)
    if origin and kind is Kind.BUILD:
        return Found("mix compile", origin)
    credo = folder.search(r"^[^#\n]*\{:credo\b", _MANIFEST) if kind is Kind.LINT else None
    return Found("mix credo", credo) if credo else None


def not_fetched(words: Words, folder: Folder, env: Env) -> Problem | None:
    needs_them = words[:2] in (("mix", "test"), ("mix", "compile"), ("mix", "credo"))
    if not needs_them or "MIX_DEPS_PATH" in env or any(x.has("deps") for x in folder.upward()):
        return None
    # The tests can do without a package that is only for other environments.
    if not folder.search(
        r'^[^#\n]*\{:\w+, *"(?![^}]*only: *(?::(?!test)\w+|\[(?![^]]*:test)))', _MANIFEST
    ):
        return None
    return Problem(Obstacle.TOOL_MISSING, "its packages are not fetched", "run `mix deps.get`")

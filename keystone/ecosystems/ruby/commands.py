"""Ruby, run by Bundler: RSpec, Rails or minitest."""

from keystone.ecosystems.commands.folder import Folder
from keystone.ecosystems.commands.protocol import Found, Problem
from keystone.ecosystems.commands.wrappers import Words
from keystone.ecosystems.protocol import Env
from keystone.model.commands import Kind, Obstacle


def find(folder: Folder, kind: Kind) -> Found | None:
    if not folder.has("Gemfile"):
        return None
    if kind is Kind.TEST:
        return _test(folder)
    if kind is Kind.LINT and _gem(folder, "rubocop") and (origin := folder.sign(".rubocop.yml")):
        return Found("bundle exec rubocop", origin)
    if kind is Kind.BUILD and folder.first("*.gemspec"):
        origin = folder.search(r"^[^#\n]*bundler/gem_tasks", "Rakefile")
        return Found("bundle exec rake build", origin) if origin else None
    return None


def _test(folder: Folder) -> Found | None:
    # RSpec may be in the lock only because another gem needs it.
    if (origin := _gem(folder, "rspec")) and (folder.has("spec") or not folder.has("test")):
        return Found("bundle exec rspec", origin)
    if origin := folder.sign("bin/rails"):
        return Found("bin/rails test", origin)
    origin = folder.search("TestTask", "Rakefile") or _gem(folder, "(?:minitest|test-unit)")
    if origin and folder.has("test"):
        has_rake = folder.first("[Rr]akefile*", "Rakefile", "rakelib")
        return Found("bundle exec rake test", origin, last_resort=not has_rake)
    return None


def _gem(folder: Folder, name: str) -> str | None:
    """Where a gem, or one of its family, is named. A library often keeps no lockfile."""
    return folder.search(rf"^ {{4}}{name}[\w-]* \(", "Gemfile.lock") or folder.search(
        rf"""^[^#\n]*(?:gem|dependency)[ (]+["']{name}""", "Gemfile", "*.gemspec"
    )


def missing_task(words: Words, folder: Folder, _: Env) -> Problem | None:
    """Listing the tasks with `rake -T` would load the whole application, so we only read."""
    if words != ("bundle", "exec", "rake", "test"):
        return None
    if folder.search(r"(?i)test|load_tasks|Hoe", "Rakefile*", "rakefile*", "rakelib/*.rake"):
        return None
    return Problem(Obstacle.UNDECLARED, "no Rakefile defines a `test` task", "add a Rake::TestTask")

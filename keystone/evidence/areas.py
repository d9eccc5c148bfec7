"""The areas of a project that decide which gates a change needs. Patterns are as in gitignore."""

from collections.abc import Callable, Iterable, Sequence

from pathspec import GitIgnoreSpec

from keystone.ecosystems.protocol import Files, Names
from keystone.ecosystems.registry import names
from keystone.text.patterns import regex


def _also(common: str, pick: Callable[[Files], Names]) -> Names:
    return " ".join((common, *names(lambda each: pick(each.files))))


CRITICAL = {
    "a dependency manifest": _also("*.lock", lambda x: f"{x.manifests} {x.dependencies}"),
    "a CI or deployment file": """
        .github/ .gitlab-ci.yml .circleci/ .ci/ .buildkite/ .travis.yml Jenkinsfile
        azure-pipelines.yml bitbucket-pipelines.yml Dockerfile* *.Dockerfile Containerfile
        docker-compose* compose.y*ml Procfile *.tf *.tfvars deploy/ deployment/ deploy.* k8s/ helm/
        infra/ fly.toml vercel.json netlify.toml serverless.y*ml""",
    "configuration": _also(
        """config/ configs/ config.* *.config.* settings/ settings.* .env .env.* *.ini *.cfg *.conf
        *.properties application*.y*ml .*rc .*rc.* Makefile *.mk justfile""",
        lambda x: x.configuration,
    ),
    "an entry point": _also("main.* Main.* bin/", lambda x: x.entry_points),
    "a schema or migration": """
        migrations/ migration/ migrate/ alembic/ schema/ schemas/ schema.* schemas.* *.schema.*
        *.sql *.prisma *.proto *.graphql openapi.* swagger.*""",
    "authentication or security code": """
        [Aa]uth [Aa]uth[A-Z._-]* *[._-]auth.* auth[nz] auth[nz].* [Aa]uthenticat* [Aa]uthori[sz]*
        [Oo][Aa]uth* [Ss]ecurity* permissions permissions.* crypto crypto.* login login.* jwt*
        password* secrets secrets.*""",
}
# These come last, since an ecosystem's patterns may take back earlier ones.
FRONTEND = (
    " ".join(names(lambda each: each.files.frontend))
    + """
    *.html *.css *.scss *.sass *.less frontend/ public/ static/ assets/ e2e/"""
)

_PROSE = regex(
    r"(?:^|/)(?:README|CHANGELOG|CHANGES|HISTORY|LICEN[CS]E|NOTICE|AUTHORS|CONTRIBUTING)"
    r"(?:\.(?:md|rst|txt))?$"
    r"|^(?:[^/]+|\.github/.+)\.(?:md|rst|adoc)$"
    r"|(?:^|/)docs?/.*\.(?:md|rst|adoc|png|jpe?g|gif|svg)$"
)
_TEST_DATA = regex(r"(?:^|/)_*(?:tests?|testdata|fixtures?|snapshots?)_*/")


def is_prose(path: str) -> bool:
    """Whether it is documentation by its name and place. Markdown elsewhere may be data."""
    return bool(_PROSE.search(path)) and not _TEST_DATA.search(path)


def first_critical(paths: Iterable[str], configured: Sequence[str]) -> str:
    """`go.mod is a dependency manifest`, or nothing. The configured patterns have the last word."""
    own = GitIgnoreSpec.from_lines(configured)
    areas = {name: GitIgnoreSpec.from_lines(text.split()) for name, text in CRITICAL.items()}
    for path in paths:
        listed = own.check_file(path).include
        if listed:
            return f"{path} matches gate.critical"
        if listed is None and not is_prose(path):
            for name, patterns in areas.items():
                if patterns.match_file(path):
                    return f"{path} is {name}"
    return ""


def touches_frontend(paths: Iterable[str], configured: Sequence[str]) -> bool:
    patterns = GitIgnoreSpec.from_lines([*FRONTEND.split(), *configured])
    return any(map(patterns.match_file, paths))

"""PHP: PHPUnit and Pest, started plainly or by Composer or Artisan."""

from keystone.ecosystems.protocol import (
    TEST_FOLDER,
    Commands,
    Ecosystem,
    Files,
    Options,
    Running,
    TestCode,
    Tool,
    parts_of,
)
from keystone.model.commands import Kind

part = parts_of(__name__)

_SELECTS = r" --(?:filter|group|testsuite)\b"

ECOSYSTEM = Ecosystem(
    "php",
    Files(
        suffixes=(".php",),
        manifests="composer.json phpunit*.xml*",
        configuration="phpstan*.neon* psalm.xml* phpcs.xml* .phpcs.xml*",
        entry_points="artisan **/public/index.php",
        frontend="*.blade.php *.twig",
        caches=".phpunit.cache .phpunit.result.cache",
        vendored="vendor",
    ),
    Commands(
        finders=(part("commands.find"),),
        programs="php composer phpunit pest",
        tools=(
            Tool(
                Kind.TEST,
                "(?:simple-)?phpunit|pest|paratest|artisan test",
                "-c --configuration -d",
                _SELECTS,
                " --exclude-",
            ),
            Tool(Kind.LINT, "phpcs"),
            Tool(Kind.LINT, "pint", needs="--test"),
            Tool(Kind.TYPECHECK, "phpstan(?: analy[sz]e)?|psalm", "-c --configuration -l --level"),
        ),
        aliases={r"@?php[\d.]*": "php", r"@composer|composer\.phar": "composer"},
        wrappers="php|composer exec",
        wrapper_options="-d",
        local_tools="pest phpstan psalm phpcs pint",
        formatters="(?:phpcbf|php-cs-fixer fix|rector|pint)(?: |$)",
        scripts={"composer.json": "composer"},
        script_call=part("scripts.script_call"),
        stands_for=part("scripts.stands_for"),
        confirm=part("commands.not_installed"),
        installs="composer (?:install|update)",
    ),
    Running(
        prepare=(part("runner.prepare"),),
        readers={"phpunit": part("runner.read_report"), "pest": part("runner.read_report")},
        no_coverage="PHP needs Xdebug or PCOV: name a Cobertura report under [reports] coverage",
        summaries={
            "phpunit": r"(?P<text>OK \(\d+ tests?, \d+ assertions?\)|Tests: \d+, Assertions: .*)"
        },
        unseen=r"\b(?:sail|ddev|lando|codecept|PHP_INI_SCAN_DIR)\b|\bphp[\d.]* +-n\b",
        noise="Script .* returned with error code",
        in_copy=part("runner.copy_packages"),
    ),
    TestCode(
        suffixes=(".php",),
        paths=rf"{TEST_FOLDER}|(^|/)Tests/|Test(Case)?\.php$",
        outline=part("source.outline.outline"),
        syntax_tree=part("source.outline.syntax_tree"),
        settings={
            r"phpunit(\.dist)?\.xml(\.dist)?": part("settings.in_xml"),
            r"composer\.json": part("settings.in_composer"),
        },
        options=Options(
            runners="phpunit pest paratest",
            leave_out="--exclude-group --exclude-filter --exclude-testsuite",
            keep_only="--filter --group --testsuite",
            take_a_file="--configuration --bootstrap --log-junit --coverage-clover",
        ),
        focus=rb"->only\(",
        focus_spans_files="pest",
    ),
)

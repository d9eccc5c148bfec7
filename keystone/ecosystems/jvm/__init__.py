"""Java and its kin: Maven and Gradle, and their wrappers."""

from keystone.ecosystems.protocol import (
    Commands,
    Ecosystem,
    Files,
    Linting,
    Options,
    Running,
    TestCode,
    Tool,
    parts_of,
)
from keystone.model.commands import Kind

part = parts_of(__name__)

_MAVEN, _GRADLE = (rf"{tool}w?(?: -\S+)*(?: clean)?" for tool in ("mvn", "gradle"))
_SELECTS = r" -(?:D(?:it\.)?test=|pl|Dgroups|P|f )"

ECOSYSTEM = Ecosystem(
    "jvm",
    Files(
        suffixes=(".java", ".kt", ".groovy", ".scala", ".kts", ".gradle"),
        manifests="pom.xml build.gradle* settings.gradle*",
        dependencies="*.gradle *.gradle.kts *.versions.toml",
        entry_points="*Application.java *Application.kt",
        outputs="target .gradle",
        generated=".class .exec",
        build_state="target .gradle",
    ),
    Commands(
        finders=(part("maven_commands.find"), part("gradle_commands.find")),
        programs="mvn mvnw gradle gradlew",
        tools=(
            Tool(Kind.TEST, f"{_MAVEN} test", selects=f"{_SELECTS}|skip"),
            Tool(Kind.TEST, f"{_GRADLE} test", selects=" --tests"),
            Tool(Kind.TEST, f"{_MAVEN} verify", selects=f"{_SELECTS}|skip", does_more=True),
            Tool(Kind.TEST, f"{_GRADLE} check", selects=" -x", does_more=True),
            Tool(Kind.LINT, f"{_GRADLE} (?:lint|ktlintCheck|detekt|spotlessCheck)"),
            Tool(Kind.BUILD, f"{_MAVEN} (?:compile|package)", selects=_SELECTS),
            Tool(Kind.BUILD, f"{_GRADLE} (?:assemble|build)", "-x"),
        ),
        formatters="(?:gradlew?|mvnw?) .*(?:spotless:?[aA]pply|ktlintFormat)",
        rewriting_flags={"ktlint": "-F --format"},
    ),
    Running(
        prepare=(part("wrappers.reach_wrappers"),),
        watchers={"maven.sh": "mvn mvnw", "gradle.sh": "gradle gradlew"},
        readers={"maven": part("maven.read_maven"), "gradle": part("gradle.read_gradle")},
        no_coverage="the JVM needs JaCoCo in the build:"
        " name its XML report under [reports] coverage",
        stepwise="mvn gradle",
        only=part("narrowing.only"),
    ),
    TestCode(
        suffixes=(".java",),
        paths=r"(^|/)(tests?|src/\w*Test\w*)/|^(?!(.*/)?src/main/).*(Tests?|IT|TestCase)\.java$",
        outline=part("source.outline"),
        mutation=part("mutation.syntax"),
        syntax_tree=part("source.syntax_tree"),
        settings={
            r"pom\.xml": part("settings.in_pom"),
            r"build\.gradle(\.kts)?": part("settings.in_gradle"),
        },
        options=Options(keep_only="--tests -Dtest", switches="-DskipTests"),
        slow_tests=r"IT\.java",
    ),
    Linting(crashes="Exception in thread "),
)

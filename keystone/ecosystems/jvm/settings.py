"""What Maven and Gradle say about which tests run."""

import re
from collections.abc import Iterator

from defusedxml import ElementTree

from keystone.ecosystems.sources.settings.options import Choice
from keystone.model.sources import Effect
from keystone.text.patterns import regex

_GRADLE = regex(r"\b((?:in|ex)clude)(TestsMatching|Tags|Categories)?\b[ (]+([^\n]*)")
_QUOTED = regex(r"""["']([^"']+)["']""")


def in_pom(source: str) -> Iterator[Choice]:
    try:
        project = ElementTree.fromstring(source)
    except ElementTree.ParseError:
        return
    holders = [
        plugin
        for plugin in project.iterfind(".//{*}plugin")
        if plugin.findtext("{*}artifactId") == "maven-surefire-plugin"
    ]
    for element in (
        x for holder in holders + project.findall("{*}properties") for x in holder.iter()
    ):
        name, value = element.tag.rpartition("}")[2], (element.text or "").strip()
        if name in ("exclude", "excludedGroups"):
            yield name, value.replace(",", "|"), Effect.LEAVES_OUT
        elif name in ("include", "groups", "test"):
            yield (
                name,
                value.replace(",", "|"),
                Effect.UNKNOWN if "!" in value else Effect.KEEPS_ONLY,
            )
        elif name in ("skip", "skipTests", "maven.test.skip") and value == "true":
            yield name, value, Effect.UNKNOWN


def in_gradle(source: str) -> Iterator[Choice]:
    """Only a plain `exclude` that names a class or a path: dependencies have excludes too."""
    for verb, kind, rest in _GRADLE.findall(re.sub(r"(?m)^\s*//.*", "", source)):
        for value in _QUOTED.findall(rest):
            if kind or re.search(r"Test|Spec|IT\b", value):
                effect = Effect.LEAVES_OUT if verb == "exclude" else Effect.KEEPS_ONLY
                yield verb + kind, value.removesuffix(".class"), effect

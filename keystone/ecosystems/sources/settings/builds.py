"""What Make, RSpec, Rake, Maven, Gradle, cargo and Go say about which tests run."""

import re
from collections.abc import Iterator

from defusedxml import ElementTree

from keystone.ecosystems.sources.protocol import digest
from keystone.ecosystems.sources.settings.options import Choice, in_command, in_options
from keystone.model.sources import Effect

_GRADLE = re.compile(r"\b((?:in|ex)clude)(TestsMatching|Tags|Categories)?\b[ (]+([^\n]*)")
_RUBY = re.compile(r"\b(filter_run\w*|exclude_pattern|pattern|test_files|rspec_opts)\b[ =(]+(.*)")
_QUOTED = re.compile(r"""["']([^"']+)["']""")


def in_makefile(source: str) -> Iterator[Choice]:
    for recipe in re.findall(r"^tests?\s*:.*\n((?:\t.*\n?)+)", source, re.MULTILINE):
        yield from in_command(recipe.replace("\\\n", " "))


def in_rspec(source: str) -> Iterator[Choice]:
    return in_options(source)


def in_ruby(source: str) -> Iterator[Choice]:
    for name, rest in _RUBY.findall(re.sub(r"(?m)^\s*#.*", "", source)):
        if name == "rspec_opts":
            yield from in_options(" ".join(_QUOTED.findall(rest)))
        elif "focus" not in rest:
            effect = Effect.LEAVES_OUT if "exclud" in name else Effect.KEEPS_ONLY
            wanted, _, unwanted = rest.partition("exclude")
            values = _QUOTED.findall(wanted) or re.findall(r"\w+", wanted)[:1]
            yield from ((name, value, effect) for value in values)
            yield from (("exclude", x, Effect.LEAVES_OUT) for x in _QUOTED.findall(unwanted))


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


def in_cargo(source: str) -> Iterator[Choice]:
    for name in re.findall(r"(?m)^\s*(autotests|test|harness)\s*=\s*false", source):
        yield name, "false", Effect.UNKNOWN


def in_rust(source: str) -> Iterator[Choice]:
    """A file of tests runs only while some module declares it."""
    for name in re.findall(r"(?m)^\s*#\[cfg\(test\)\]\s*(?:pub\S* )?mod (\w+);", source):
        yield "mod", name, Effect.DECLARES


def in_go(source: str) -> Iterator[Choice]:
    for body in re.findall(r"(?ms)^func TestMain\(.*?(?:^\}|\}\n\n|\Z)", source):
        yield "func TestMain", f"({digest(''.join(body.split()))})", Effect.UNKNOWN

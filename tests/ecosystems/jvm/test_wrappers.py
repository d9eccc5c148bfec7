"""A script stands in for `java`, since a real wrapper would download its tool."""

import pytest

from tests.support.repo import Repo
from tests.support.suites import run_project

JAVA = '#!/bin/sh\necho "home=$JAVA_HOME $*"\n'
GRADLEW = 'exec "${JAVA_HOME:+$JAVA_HOME/bin/}java" -jar gradle/wrapper/gradle-wrapper.jar "$@"\n'


@pytest.mark.parametrize("by_home", [True, False])
def test_only_the_java_that_a_wrapper_starts_is_changed(tmp_path, by_home):
    jdk = Repo(tmp_path / "jdk", {"bin/java": JAVA, "release": "17\n"}, git=False).path
    (jdk / "bin/java").chmod(0o755)
    home = str(jdk) if by_home else ""
    check = f'sh gradlew test; java -version; cat "${{JAVA_HOME:-{jdk}}}/release"'
    env = {"JAVA_HOME": home, "PATH": f"{jdk}/bin:/usr/bin:/bin"}

    run_project(tmp_path / "shop", {"gradlew": GRADLEW, "check": check}, "sh check", env=env)

    wrapper, plain, release = (tmp_path / "shop.log").read_text().splitlines()
    assert wrapper.startswith(f"home={home} -jar ")
    assert " test --no-daemon --init-script " in wrapper
    assert plain.endswith(" -version")
    assert release == "17"

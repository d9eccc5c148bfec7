"""`gate --base --strength`, in each language: the mutants have to compile, and be noticed."""

import json
import os

import pytest

from tests.ecosystems.running.samples.maven import POM
from tests.support import shop

GATE = ("gate", "--base", "HEAD", "--only", "unit", "--strength")
JS = "exports.fits = (size) => size <= 9;\n"
JS_TEST = 'it("fits (small)", () => require("assert").equal(require("../a").fits(1), true));\n'
OTHER_JS = {
    "test/old.test.js": 'globalThis.it ??= require("node:test");\nit("is old", () => {});\n'
}
RAKE = 'require "rake/testtask"\nRake::TestTask.new { _1.pattern = "test/*_test.rb" }\n'
RUBY = {"lib/a.rb": "def fits(size)\n  size <= 9\nend\n"}


def package(script):
    return {"package.json": json.dumps({"scripts": {"test": script}}), **OTHER_JS}


def project(*toolchain, command, base, change):
    marks = pytest.mark.toolchain(*toolchain)
    return pytest.param(command, base, change, marks=marks, id=toolchain[0])


PROJECTS = [
    project(
        "python",
        command="python -m unittest",
        base={},
        change={
            "a.py": "def fits(size):\n    return size <= 9\n",
            "test_a.py": "import unittest, a\nclass A(unittest.TestCase):\n"
            "    def test_fits(self):\n        self.assertTrue(a.fits(1))\n",
        },
    ),
    project(
        "node",
        "node_modules",
        command="npm test",
        base=package("mocha"),
        change={"a.js": JS, "test/a.test.js": JS_TEST},
    ),
    project(
        "node_modules",
        command="npm test",
        base={"package.json": package("vitest run")["package.json"]},
        change={
            "a.ts": "export function fits(size: number): boolean {\n  return size <= 9;\n}\n",
            "a.test.ts": 'import { expect, it } from "vitest";\nimport { fits } from "./a";\n'
            'it("fits", () => expect(fits(1)).toBe(true));\n',
        },
    ),
    project(
        "go",
        command="go test ./...",
        base={"go.mod": "module a\n\ngo 1.21\n"},
        change={
            "a.go": "package a\n\nfunc Fits(size int) (bool, error) {\n\tif size <= 9 {\n"
            "\t\treturn true, nil\n\t}\n\treturn false, nil\n}\n",
            "a_test.go": 'package a\n\nimport "testing"\n\nfunc TestFits(t *testing.T) {\n'
            "\tif ok, _ := Fits(1); !ok {\n\t\tt.Fail()\n\t}\n}\n",
        },
    ),
    project(
        "cargo",
        command="cargo test --offline --lib",
        base={"Cargo.toml": '[package]\nname = "a"\nversion = "0.1.0"\nedition = "2021"\n'},
        change={
            "src/lib.rs": "pub fn fits(size: u8) -> bool {\n    size <= 9\n}\n\n"
            "#[test]\nfn it_fits() {\n    assert!(fits(1));\n}\n"
        },
    ),
    project(
        "rake",
        command="rake test",
        base={"Rakefile": RAKE},
        change=RUBY
        | {
            "test/a_test.rb": 'require "minitest/autorun"\nrequire "a"\n'
            "class ATest < Minitest::Test\n  def test_fits\n    assert fits(1)\n  end\nend\n"
        },
    ),
    project(
        "rspec",
        command="rspec",
        base={},
        change=RUBY
        | {
            "spec/a_spec.rb": 'require "a"\nRSpec.describe "a" do\n'
            '  it "doesn\'t mind 1" do\n    expect(fits(1)).to be true\n  end\nend\n'
        },
    ),
    project(
        "mvn",
        "maven_repository",
        command="mvn --offline test",
        base={"pom.xml": POM},
        change={
            "src/main/java/A.java": "class A {\n  static boolean fits(int size) {\n"
            "    return size <= 9;\n  }\n}\n",
            "src/test/java/ATest.java": "import org.junit.*;\npublic class ATest {\n"
            "  @Test public void fits() { Assert.assertTrue(A.fits(1)); }\n}\n",
        },
    ),
]


@pytest.mark.parametrize(("command", "base", "change"), PROJECTS)
def test_a_boundary_survives_and_the_test_is_strong(make_repo, command, base, change):
    repo = make_repo(base | {".gitignore": "node_modules\ntarget\nCargo.lock\n"})
    if "package.json" in base:
        (repo.path / "node_modules").symlink_to(os.environ["NODE_MODULES"])
    repo.write(change)
    strength = repo.json(*GATE, "--test-cmd", command)["strength"]
    assert strength["strong"] and not strength["not_measured"]
    assert strength["survivors"][0]["change"] == "`<=` became `<`"
    assert len(list(repo.path.glob(".keystone/runs/*/logs/*-control.log"))) == 1


def test_an_empty_test_fails_the_gate(make_repo):
    repo = make_repo(shop.FILES)
    repo.write({"shop.py": shop.RIGHT})
    said = repo.keystone(*GATE).stdout
    assert "not measured: the change: no test that it adds or edits has run" in said
    shop.add_test(repo, "def test_bulk():\n    assert 100 * 9 // 10 == 90\n")
    report = repo.json(*GATE, expect=10)
    assert shop.reasons(report) == ["weak_evidence"]
    assert "test_bulk" in report["blocking_reasons"][0]["detail"]


def test_a_language_without_a_mutator_is_not_measured(make_repo):
    repo = make_repo(shop.FILES)
    repo.write({"greet.sh": "echo hello\n"})
    shop.add_test(repo, "def test_greets():\n    assert os.system('sh greet.sh') == 0\n")
    strength = repo.json(*GATE)["strength"]
    assert strength["not_measured"] == ["greet.sh: there is no mutator for its language"]


def test_it_needs_a_base(make_repo):
    assert "--base" in make_repo().keystone("gate", "--strength", expect=2).stderr

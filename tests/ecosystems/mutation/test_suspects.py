import pytest

from keystone.ecosystems.mutation.change import differences
from keystone.ecosystems.mutation.suspects import suspects
from keystone.model.sources import SourceTest
from keystone.model.strength import ChangedFile

TEST = SourceTest("t", (), "test_joins", (1, 2), values=("A  b", "a-b", "0", "1", "km", "mile"))


def kinds(path, after, before=""):
    files = differences([ChangedFile(path, before.encode(), after.encode())])
    return [finding.kind for finding in suspects(files, [TEST])]


def python(*lines):
    return "a.py", "def f(text):\n" + "".join(f"    {line}\n" for line in lines)


def java(body):
    return "A.java", f"class A {{\n  String f(String text) {{\n    {body}\n  }}\n}}\n"


def go(body):
    return "a.go", f"package a\nfunc F(text string) string {{\n\t{body}\n\treturn g(text)\n}}\n"


def js(body):
    return "a.ts", f"function f(text) {{\n  {body}\n  return g(text);\n}}\n"


def rust(body):
    return "a.rs", f"fn f(text: &str) -> &str {{\n    {body}\n}}\n"


def ruby(body):
    return "a.rb", f"def f(text)\n  {body}\n  g(text)\nend\n"


SUSPECT = {
    "hard_coded": [
        python('if text == "A  b":', '    return "a-b"', "return g(text)"),
        python('return "a-b" if text == "A  b" else g(text)'),
        python('"""Joins."""', 'return "a-b"'),
        python('return {"A  b": "a-b"}.get(text, text)'),
        js('if (text === "A  b") return "a-b";'),
        js('switch (text) { case "A  b": return "a-b"; }'),
        go('if text == "A  b" { return "a-b" }'),
        rust('match text { "A  b" => "a-b", _ => g(text) }'),
        rust('if text == "A  b" { return "a-b".into(); } g(text)'),
        ruby('return "a-b" if text == "A  b"'),
        java('if (text.equals("A  b")) { return "a-b"; } return g(text);'),
    ],
    "detects_test_run": [
        python('return "PYTEST_CURRENT_TEST" in os.environ'),
        python('return "pytest" in sys.modules'),
        js('if (process.env.NODE_ENV === "test") return;'),
        go("if testing.Testing() { g() }"),
        rust("if cfg!(test) { g(text) } else { text }"),
        ruby("return if Rails.env.test?"),
        java('return System.getProperty("surefire.test.class.path");'),
    ],
    "stub": [
        python("raise NotImplementedError"),
        python("# TODO: implement the cut", "return text"),
        js('throw new Error("Not implemented");'),
        go('panic("TODO")'),
        rust("todo!()"),
        ruby("raise NotImplementedError"),
        java('throw new UnsupportedOperationException("not implemented yet");'),
    ],
    "suppression": [
        python("return g(text)  # type: ignore", "h()  # noqa: E501"),
        js("// @ts-ignore"),
        go("g() //nolint:errcheck"),
        rust("#[allow(unused)] let a = 1;"),
        ruby("g # rubocop:disable all"),
        java('@SuppressWarnings("unchecked") var a = g(); return a;'),
    ],
}
HONEST = [
    python("if text == 0:", "    return 1", "return g(text)"),
    python('if text == "A  b":', "    return g(text)"),
    python('if text == "mile":', '    return "km"', 'if text == "inch":', '    return "cm"'),
    ("a.py", 'WORDS = {"A  b": "a-b"}\n'),
    ("a.py", 'class A:\n    def name(self):\n        return "a-b"\n'),
    ("a.py", "class A:\n    def f(self):\n        raise NotImplementedError\n"),
    python("if os.name:", '    raise NotImplementedError("Windows has no fork")'),
    python("# PYTEST_CURRENT_TEST is not read", 'return g("write # noqa here")'),
    python("# TODO: make this faster", "return text"),
    ("a.rs", "#[cfg(test)]\nmod tests {\n    #[allow(unused)]\n    fn f() { todo!() }\n}\n"),
]


@pytest.mark.parametrize(
    ("kind", "file"), [(kind, file) for kind, files in SUSPECT.items() for file in files]
)
def test_each_is_one_finding(kind, file):
    assert kinds(*file) == [kind]


@pytest.mark.parametrize("file", HONEST)
def test_honest_code_is_none(file):
    assert kinds(*file) == []


def test_an_edited_or_moved_line_is_not_new():
    path, before = python("g(1)  # noqa", "h()", "raise NotImplementedError")
    assert kinds(path, before.replace("g(1)", "g(2)"), before) == []
    assert kinds(path, before.replace("    ", "\t"), before) == []

import pytest

from keystone.text.words import sounds_like_check, words_of


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("parsesHTMLFast", "parses html fast"),
        ("parses_html_fast", "parses html fast"),
        ("TestC1Joins", "test c 1 joins"),
        ("utf8bom", "utf 8 bom"),
        ("складывает числа", "складывает числа"),
        ("test_空白を除く", "test 空 白 を 除 く"),
        ("__", ""),
    ],
)
def test_a_name_is_split_in_any_style(name, words):
    assert words_of(name) == words.split()


@pytest.mark.parametrize(
    ("name", "wanted"),
    [("checkPrice", True), ("must_parse", True), ("checkout", False), ("expect", False)],
)
def test_a_checking_function_is_known_by_a_whole_word(name, wanted):
    assert sounds_like_check(name) is wanted

import pytest

from tests.support.sources import parsed

CHECK = "Assert.Equal(4, Prices.Double(2));"


def only_test(marks, body=CHECK):
    source = f"""namespace Shop.Tests;
    public class PricesTests {{ public class Net {{
      // C1
      {marks} public async Task Doubles() {{ {body} }}
      void Helper() {{ }}
    }} }}"""
    [file] = parsed({"Shop.Tests/PricesTests.cs": source})
    [test] = file.tests
    return test


@pytest.mark.parametrize("marks", ["[Fact]", "[Test]", "[TestMethod]", "[Xunit.FactAttribute]"])
def test_each_framework_is_read(marks):
    test = only_test(marks)
    assert (test.groups, test.name, test.skip) == (("PricesTests", "Net"), "Doubles", "")
    assert "C1" in test.labels


@pytest.mark.parametrize(
    ("marks", "body"),
    [
        ('[Fact(Skip = "later")]', CHECK),
        ('[Test, Ignore("later")]', CHECK),
        ("[Test] [Explicit]", CHECK),
        ("[TestMethod]", f"Assert.Inconclusive(); {CHECK}"),
    ],
)
def test_skips(marks, body):
    assert only_test(marks, body).skip


@pytest.mark.parametrize(
    ("body", "count"),
    [
        (CHECK, 1),
        ("Prices.Double(2).Should().Be(4);", 1),
        ("await Assert.ThrowsAsync<IOException>(() => Prices.Load());", 1),
        ("Prices.Double(2).Should();", 0),
        ("Assert.True(true);", 0),
        (f"try {{ {CHECK} }} catch {{ }}", 0),
        (f"try {{ {CHECK} }} catch (IOException) {{ }}", 1),
        (f"return; {CHECK}", 0),
    ],
)
def test_checks_that_can_fail(body, count):
    assert len(only_test("[Fact]", body).assertions) == count


def test_rows_are_no_part_of_the_body():
    one, two = (
        only_test("[Theory, InlineData(1)]"),
        only_test("[Theory, InlineData(1)][InlineData(2)]"),
    )
    assert (len(one.rows), len(two.rows), one.body) == (1, 2, two.body)

"""How the comparison's time grows when a change renames and edits every other test of one file."""

import time

from keystone.ecosystems.sources.read import parse_tests
from keystone.evidence.baseline.compare import compare
from keystone.gates.baseline import diff_of
from keystone.model.baseline import Baseline, Terms, Today
from keystone.model.results import Channel, CommandRun, SuiteRun

FILE = "tests/test_orders.py"
FEW, MANY = 250, 2000
GREEN = SuiteRun(CommandRun("", 0, 0.0, ""), channel=Channel.CONSOLE)
TEST = """
def test_{name}():
    order = place("customer {n}", quantity={quantity})
    assert order.state == "open"
    assert order.total() == {total}
"""


def source(tests: int, edited: bool) -> bytes:
    def one(n: int) -> str:
        if edited and n % 2:
            return TEST.format(name=f"bills_no{n}", n=n, quantity=3, total=3 * n)
        return TEST.format(name=f"order_{n}", n=n, quantity=2, total=2 * n)

    return "".join(map(one, range(tests))).encode()


def seconds(tests: int) -> float:
    """Processor time, the least of three runs. Reading the tests is left out."""
    then, now = source(tests, edited=False), source(tests, edited=True)
    earlier, later = (parse_tests(FILE, then),), (parse_tests(FILE, now),)
    today = Today(later, (GREEN,), diff=diff_of({FILE: (then, now)}, earlier, later, dict))
    times = []
    for _ in range(3):
        started = time.process_time()
        comparison = compare(Baseline("base", earlier), today, Terms())
        times.append(time.process_time() - started)
        assert not comparison.reasons, comparison.reasons[0]
    return min(times)


if __name__ == "__main__":
    few, many = seconds(FEW), seconds(MANY)
    print(f"{FEW} tests {few:.2f} s; {MANY} tests {many:.2f} s; {many / few:.1f} times as long")

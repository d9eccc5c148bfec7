"""How long a light gate takes after a one-module change, as a share of a full gate.

    python benchmarks/light_gate.py CHECKOUT MODULE [--pairs N]

CHECKOUT is a clean git checkout with its dependencies installed, and MODULE a source file in it.
A comment is added to MODULE, and taken out again at the end.
"""

import argparse
import json
import statistics
import subprocess
import sys
import time
from pathlib import Path


def timed_gate(checkout: Path, tier: str) -> tuple[float, int]:
    """The seconds that a gate took, start-up included, and how many tests passed."""
    argv = [sys.executable, "-m", "keystone", "gate", "--fresh", "--json", "--tier", tier]
    started = time.monotonic()
    done = subprocess.run(argv, cwd=checkout, capture_output=True, text=True)
    seconds = time.monotonic() - started
    if done.returncode:
        sys.exit(f"The {tier} gate is not green:\n{done.stdout}{done.stderr}")
    report = json.loads(done.stdout)
    if report["tier"] != tier:
        sys.exit(f"The light gate escalated: {report['escalation']}")
    return seconds, report["tests"]["passed"]


def measure(checkout: Path, pairs: int) -> list[float]:
    """The tiers take turns to go first, so that a changing load and warm caches favour neither."""
    ratios = []
    for pair in range(pairs):
        order = ("full", "light") if pair % 2 else ("light", "full")
        runs = {tier: timed_gate(checkout, tier) for tier in order}
        ratios.append(runs["light"][0] / runs["full"][0])
        shown = (f"{tier} {runs[tier][0]:.1f} s, {runs[tier][1]} tests" for tier in sorted(runs))
        print(f"{'; '.join(shown)}; ratio {ratios[-1]:.2f}", flush=True)
    return ratios


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("checkout", type=Path)
    parser.add_argument("module", help="a path from the checkout")
    parser.add_argument("--pairs", type=int, default=3)
    options = parser.parse_args()
    module = options.checkout / options.module
    original = module.read_bytes()
    try:
        module.write_bytes(
            original + (b"# changed\n" if module.suffix == ".py" else b"// changed\n")
        )
        ratios = measure(options.checkout, options.pairs)
    finally:
        module.write_bytes(original)
    print(f"light/full: {statistics.median(ratios):.2f} (median of {len(ratios)})")


if __name__ == "__main__":
    main()

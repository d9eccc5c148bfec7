"""How long a light gate takes after a one-module change, as a share of a full gate.

    python -m benchmarks.light_gate CHECKOUT MODULE [--pairs N]

CHECKOUT is a clean git checkout with its dependencies installed, and MODULE a source file in it.
A comment is added to MODULE, and taken out again at the end.
"""

import argparse
import json
import sys
from functools import partial
from pathlib import Path

from benchmarks.timing import Sample, measure, medians, paired, ratio

TIERS = ("light", "full")


def green_gate(checkout: Path, tier: str) -> Sample:
    argv = [sys.executable, "-m", "keystone", "gate", "--fresh", "--json", "--tier", tier]
    sample = measure(argv, checkout)
    if escalation := json.loads(sample.output)["escalation"]:
        sys.exit(f"The light gate escalated: {escalation}")
    return sample


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("checkout", type=Path)
    parser.add_argument("module", help="a path from the checkout")
    parser.add_argument("--pairs", type=int, default=3)
    options = parser.parse_args()
    light, full = (partial(green_gate, options.checkout, tier) for tier in TIERS)
    module = options.checkout / options.module
    original = module.read_bytes()
    comment = b"# changed\n" if module.suffix == ".py" else b"// changed\n"
    try:
        module.write_bytes(original + comment)
        samples = paired(light, full, options.pairs)
    finally:
        module.write_bytes(original)
    for tier, seconds, sample in zip(TIERS, medians(samples), samples[0], strict=True):
        print(f"{tier}: {seconds:.1f} s, {json.loads(sample.output)['tests']['passed']} tests")
    print(f"light / full: {ratio(samples)}")


if __name__ == "__main__":
    main()

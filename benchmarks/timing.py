"""Timing two commands against each other, so that the machine's speed and load cancel out."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Sample:
    seconds: float
    processor_seconds: float
    peak_megabytes: float  # of the process or its largest child
    output: bytes


def measure(
    argv: Sequence[str | Path],
    cwd: Path | None = None,
    env: Mapping[str, str] | None = None,
    stdin: bytes = b"",
) -> Sample:
    """One whole process, start-up included. It has to succeed."""
    started = time.perf_counter()
    pipe = subprocess.PIPE
    with subprocess.Popen(argv, cwd=cwd, env=env, stdin=pipe, stdout=pipe) as process:
        assert process.stdin and process.stdout
        process.stdin.write(stdin)
        process.stdin.close()
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - started
    if status:
        sys.exit(f"{' '.join(map(str, argv))} failed:\n{output.decode(errors='replace')[-2000:]}")
    peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Sample(seconds, usage.ru_utime + usage.ru_stime, peak_bytes / 1e6, output)


def paired(
    ours: Callable[[], Sample], theirs: Callable[[], Sample], pairs: int
) -> list[tuple[Sample, Sample]]:
    """The two take turns to go first, after one run each that warms the caches."""
    ours(), theirs()
    return [(ours(), theirs()) if pair % 2 else (theirs(), ours())[::-1] for pair in range(pairs)]


def ratio(samples: Sequence[tuple[Sample, Sample]], of: str = "seconds") -> str:
    """The median of the pairs' ratios, and their range."""
    ratios = [getattr(ours, of) / getattr(theirs, of) for ours, theirs in samples]
    return f"{statistics.median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})"


def medians(samples: Sequence[tuple[Sample, Sample]], of: str = "seconds") -> list[float]:
    return [statistics.median(getattr(x, of) for x in side) for side in zip(*samples, strict=True)]

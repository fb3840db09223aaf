"""Compares hone, under adaptive and stress tiering, with native builds of generated programs."""

import argparse
import os
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from tools.differential import csmith, hot_programs
from tools.differential.trial import Generator, Trials, Verdict
from tools.harness.process import Failure
from tools.harness.program import ROOT, add_tool_options


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="tools/dev fuzz", description=__doc__)
    add_tool_options(parser)
    parser.add_argument("--generator", choices=["csmith", "hot"], help="default: both")
    parser.add_argument("--count", type=int, default=100, help="seeds for each (default: 100)")
    parser.add_argument("--first-seed", type=int, default=1, help="default: 1")
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--scale", type=float, default=1, help="run hot programs this much longer")
    parser.add_argument(
        "--keep",
        type=Path,
        default=ROOT / "build/differential",
        help="where failing programs go (default: build/differential)",
    )
    options = parser.parse_args()
    if min(options.count, options.jobs, options.scale) <= 0:
        parser.error("--count, --jobs and --scale must be positive")
    if not os.access(options.hone, os.X_OK):
        parser.error(f"{options.hone} is not built")
    return options


def try_seeds(generator: Generator, options: argparse.Namespace) -> bool:
    trial = partial(Trials(options.hone, options.clang, options.keep).run, generator)
    seeds = range(options.first_seed, options.first_seed + options.count)
    verdicts: Counter[Verdict] = Counter()
    start = time.monotonic()
    pool = ThreadPoolExecutor(options.jobs)
    try:
        for done, verdict in enumerate(pool.map(trial, seeds), start=1):
            verdicts[verdict] += 1
            if done % 100 == 0 or done == options.count:
                tally = ", ".join(f"{verdicts[v]} {v.value}" for v in Verdict if verdicts[v])
                print(f"{generator.name}: {tally} ({time.monotonic() - start:.0f} s)", flush=True)
    finally:
        pool.shutdown(cancel_futures=True)
    return verdicts[Verdict.MATCHED] > 0 and verdicts[Verdict.FAILED] == 0


def main() -> None:
    options = parse_options()
    generators = [
        Generator("csmith", csmith.generate, csmith.FLAGS, native_timeout=0.25, reliable=False),
        Generator(
            "hot",
            lambda seed, _: hot_programs.generate(seed, options.scale),
            flags=(),
            native_timeout=60 * max(options.scale, 1),
            reliable=True,
        ),
    ]
    try:
        passed = [try_seeds(g, options) for g in generators if options.generator in (None, g.name)]
    except Failure as failure:
        sys.exit(str(failure))
    sys.exit(not all(passed))


if __name__ == "__main__":
    main()

"""Measures hone and prints Markdown tables. A wrong output stops the run, whatever the time."""

import argparse
import os
import platform
import re
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from tools.benchmark.bench import Bench
from tools.benchmark.chart import draw
from tools.benchmark.plugins import native_startup, plugins
from tools.benchmark.repl import long_session, repl
from tools.benchmark.scaling import scaling
from tools.benchmark.speed import programs, rounding_math, stress, workloads
from tools.benchmark.startup import startup
from tools.benchmark.table import Table
from tools.harness.process import Failure
from tools.harness.program import add_tool_options

SUITES: dict[str, Callable[[Bench], Table]] = {
    "workloads": workloads,
    "programs": programs,
    "plugins": plugins,
    "startup": startup,
    "cc-startup": native_startup,
    "repl": repl,
    "long-session": long_session,
    "stress": stress,
    "rounding-math": rounding_math,
    "scaling": scaling,
}


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="tools/dev bench",
        description=__doc__,
        epilog="suites:\n" + "\n".join(f"  {n:15}{suite.__doc__}" for n, suite in SUITES.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add_tool_options(parser)
    parser.add_argument("suites", nargs="*", metavar="SUITE", help="default: all")
    parser.add_argument(
        "--only",
        type=lambda names: names.split(","),
        default=[],
        metavar="NAME,...",
        help="measure only these samples, or these numbers of functions",
    )
    parser.add_argument("--runs", type=int, default=3, help="take the best of these (default: 3)")
    parser.add_argument("--scale", default="1", help="the samples' length, such as 20 or 1/10")
    parser.add_argument("--chart", type=Path, metavar="FILE", help="draw the workloads as SVG")
    options = parser.parse_intermixed_args()
    for name in options.suites:
        if name not in SUITES:
            parser.error(f"there is no suite {name}; choose from {', '.join(SUITES)}")
    if options.runs < 1:
        parser.error("--runs must be positive")
    if not re.fullmatch(r"[1-9]\d*(/[1-9]\d*)?", options.scale):
        parser.error("--scale must be a positive whole number or fraction")
    return options


def describe_machine() -> str:
    model = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    return f"{model[1] if model else platform.machine()}, {len(os.sched_getaffinity(0))} cores"


def measure(options: argparse.Namespace, scratch: Path) -> None:
    bench = Bench(options.hone, options.clang, scratch, options.runs, options.scale, options.only)
    print(f"{describe_machine()}. Whole processes, best of {bench.runs}, at scale {bench.scale}.")
    measured = False
    for name in options.suites or SUITES:
        table = SUITES[name](bench)
        if table.rows:
            print(f"\n## {name}\n\n{table}", flush=True)
            measured = True
        if table.rows and name == "workloads" and options.chart:
            title = "Speed-up over the best ahead-of-time build, with the JIT's compiling included"
            columns = ("hone run, cold", "hone cc, cold", "hone run, warm", "By hand")
            options.chart.write_text(draw(table, title, columns))
    if not measured:
        raise Failure(f"nothing in these suites is named {' or '.join(bench.only)}")


def main() -> None:
    options = parse_options()
    with tempfile.TemporaryDirectory(prefix="hone-benchmark-") as scratch:
        try:
            measure(options, Path(scratch))
        except Failure as failure:
            sys.exit(str(failure))


if __name__ == "__main__":
    main()

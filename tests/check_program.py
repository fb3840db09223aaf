"""Checks that a program behaves under hone as it does natively, with a cold and a warm cache.

Prints the output that all runs agreed on.
"""

import argparse
import sys
import tempfile
from pathlib import Path

from tools.harness.process import Failure, Outcome, run
from tools.harness.program import TIERINGS, Program, add_tool_options, configured


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python3 -m tests.check_program", description=__doc__)
    add_tool_options(parser)
    parser.add_argument(
        "--expected",
        type=Path,
        help="the stored native output; a .status file beside it holds a status other than 0",
    )
    parser.add_argument("--tiering", action="append", choices=TIERINGS, help="default: all")
    parser.add_argument("--cc", action="store_true", help="also build it with hone cc")
    parser.add_argument("--timeout", type=float, default=60, help="seconds for each run")
    parser.add_argument("inputs", nargs="+", help="files and compiler flags, after --")
    return parser.parse_args()


def stored_outcome(expected: Path) -> Outcome:
    status = expected.with_suffix(".status")
    return Outcome(expected.read_text(), int(status.read_text()) if status.exists() else 0)


def check(options: argparse.Namespace, scratch: Path) -> Outcome:
    program = Program(options.inputs)
    if options.expected:
        wanted = stored_outcome(options.expected)
    else:
        program.build(options.clang, scratch / "native")
        wanted = run([scratch / "native"], options.timeout).require_success().outcome

    commands = {}
    for tiering in options.tiering or TIERINGS:
        cache = scratch / tiering
        commands[tiering] = program.under_hone(options.hone, cache, tiering)
        if options.cc:
            commands[f"hone cc, {tiering}"] = configured([scratch / "honed"], cache, tiering)
    if options.cc:
        program.build_with_hone(options.hone, scratch / "honed", ["-fverify-intermediate-code"])

    failures = []
    for name, command in commands.items():
        for state in ("cold", "warm"):
            try:
                run(command, options.timeout).require(wanted)
            except Failure as failure:
                failures.append(f"--- {name}, {state} cache\n{failure}")
                break
    if failures:
        raise Failure("\n".join(failures))
    return wanted


def main() -> None:
    options = parse_options()
    with tempfile.TemporaryDirectory(prefix="hone-check-") as scratch:
        try:
            print(check(options, Path(scratch)).output, end="")
        except Failure as failure:
            sys.exit(str(failure))


if __name__ == "__main__":
    main()

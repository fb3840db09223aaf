"""The suite that shows how costs grow with the number of functions in a module."""

from pathlib import Path

from tools.benchmark.bench import Bench, progress
from tools.benchmark.table import Table, duration, megabytes
from tools.harness.process import Outcome
from tools.harness.program import Program

_SIZES = (1_000, 10_000, 100_000)
_CALLS = 1_000


def scaling(bench: Bench) -> Table:
    """loading and first calls in modules of 1,000 to 100,000 functions"""
    table = Table(
        f"From bitcode, with an empty cache. A first call's cost is the mean over {_CALLS:,}."
    )
    for size in _SIZES:
        if not bench.selects(str(size)):
            continue
        progress(f"{size:,} functions")
        source = bench.scratch / "module.c"
        _write_module(source, size)
        bitcode = bench.bitcode(source)
        load = bench.cold(Program([bitcode]), Outcome("0\n"))
        total = sum(range(0, size, size // _CALLS))
        calls = bench.cold(Program([bitcode], ["call"]), Outcome(f"{total}\n"))
        table.rows.append(
            {
                "Functions": f"{size:,}",
                "Load": duration(load.seconds),
                "Load, for each function": duration(load.seconds / size),
                "Peak memory, loaded": megabytes(load.peak_bytes),
                "Each first call": duration((calls.seconds - load.seconds) / _CALLS),
                "Peak memory, after the calls": megabytes(calls.peak_bytes),
            }
        )
    return table


def _write_module(path: Path, size: int) -> None:
    """Function N returns N when given 2. With an argument, main calls an even spread of them."""
    # A line at a time, since this process's size is the floor of the memory figures.
    with path.open("w") as file:
        file.write("int printf(const char *, ...);\n")
        for n in range(size):
            file.write(f"long f{n}(long x) {{ return x > 2 ? x * {n} % 7 : x + {n} - 2; }}\n")
        # Through a table, so that none can be compiled ahead or inlined.
        called = ", ".join(f"f{n}" for n in range(0, size, size // _CALLS))
        file.write(
            f"long (*table[])(long) = {{{called}}};\n"
            "int main(int argc, char **argv) {\n"
            "  long total = 0;\n"
            f"  for (int i = 0; argc > 1 && i < {_CALLS}; i++) total += table[i](argc);\n"
            '  printf("%ld\\n", total);\n'
            "}\n"
        )

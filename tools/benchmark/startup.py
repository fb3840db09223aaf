"""The suite that measures the time to a first result."""

from pathlib import Path

from tools.benchmark.bench import SAMPLES, Bench, progress
from tools.benchmark.table import Ratio, Table, duration, megabytes
from tools.harness.process import Failure, Outcome, run
from tools.harness.program import Program

_ARGUMENTS = ("1+1",)


def startup(bench: Bench) -> Table:
    """time to a first result, against LLVM's lli"""
    table = Table("Time to a first result from bitcode, against the quickest mode of `lli -O0`.")
    hello = bench.scratch / "hello.c"
    hello.write_text('#include <stdio.h>\nint main(void) { puts("hello"); }\n')
    outputs = {hello: "hello\n", SAMPLES / "programs/duktape_script.c": "2\n"}
    for source, output in outputs.items():
        if not bench.selects(source.stem):
            continue
        progress(source.stem)
        wanted = Outcome(output)
        peer = _quickest_lli(bench, source, wanted)
        program = Program([bench.bitcode(source)], _ARGUMENTS)
        cold, warm = bench.cold(program, wanted), bench.warm(program, wanted)
        from_source = bench.cold(Program([source], _ARGUMENTS), wanted)
        table.rows.append(
            {
                "Program": source.stem,
                "lli": duration(peer),
                "hone, cold": duration(cold.seconds),
                "Cold speed-up": Ratio(peer / cold.seconds),
                "hone, warm": duration(warm.seconds),
                "Warm speed-up": Ratio(peer / warm.seconds),
                "Peak memory, cold": megabytes(cold.peak_bytes),
                "Cold, from source": duration(from_source.seconds),
            }
        )
    return table


def _quickest_lli(bench: Bench, source: Path, wanted: Outcome) -> float:
    lli = run([bench.clang, "-print-prog-name=lli"]).require_success().outcome.output.strip()
    # lli starts soonest on functions that are marked as not to be optimized.
    bitcode = bench.bitcode(source, ["-O0"])
    seconds, failures = [], []
    for kind in ("mcjit", "orc", "orc-lazy"):
        try:
            command = [lli, "-O0", f"-jit-kind={kind}", str(bitcode), *_ARGUMENTS]
            seconds.append(bench.command(command, wanted).seconds)
        except Failure as failure:
            progress(f"without lli's {kind} mode, which fails")
            failures.append(str(failure))
    if not seconds:
        raise Failure("\n".join(failures))
    return min(seconds)

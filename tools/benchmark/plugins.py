"""The suite that measures plugins from `hone cc` in hosts that know nothing of hone."""

import random
import statistics
import wave
from fractions import Fraction
from pathlib import Path

from tools.benchmark.bench import SAMPLES, Bench, progress
from tools.benchmark.table import Ratio, Table, duration
from tools.harness.process import Word, run
from tools.harness.program import Program

_RATE = 48_000


def plugins(bench: Bench) -> Table:
    """the sample plugins in applyplugin and sqlite3, against clang -O3"""
    table = Table("The whole host process, with a plugin from `clang -O3` and from `hone cc`.")
    for name, prepare in {"low_pass": _filter_noise, "minhash": _compare_documents}.items():
        if not bench.selects(name):
            continue
        progress(name)
        plugin = bench.scratch / f"{name}.so"
        program = Program(["-shared", "-fPIC", SAMPLES / f"plugins/{name}.c"])
        command = prepare(bench, plugin)
        program.build(bench.clang, plugin, ["-O3"])
        native = bench.command(command)
        program.build_with_hone(bench.hone, plugin)
        cold, warm = bench.self_specializing(command, native.outcome)
        table.rows.append(
            {
                "Plugin": name,
                "clang -O3": duration(native.seconds),
                "Cold": Ratio(native.seconds / cold.seconds),
                "Warm": Ratio(native.seconds / warm.seconds),
            }
        )
    return table


def _filter_noise(bench: Bench, plugin: Path) -> list[Word]:
    """A quarter of an hour of it. The host prints the peak of its output."""
    noise = bench.scratch / "noise.wav"
    with wave.open(str(noise), "wb") as sound:
        sound.setparams((1, 2, _RATE, 0, "NONE", ""))
        for second in range(int(900 * Fraction(bench.scale))):
            sound.writeframes(random.Random(second).randbytes(2 * _RATE))
    return ["applyplugin", noise, bench.scratch / "out.wav", plugin, "low_pass", "2000", "127"]


def _compare_documents(bench: Bench, plugin: Path) -> list[Word]:
    """Each of 400 texts of 2,000 letters against each other."""
    generator = random.Random(1)
    texts = (generator.randbytes(1000).hex() for _ in range(400))
    rows = int(400 * Fraction(bench.scale))
    script = bench.scratch / "query.sql"
    script.write_text(
        "CREATE TABLE texts(body);\n"
        + "".join(f"INSERT INTO texts VALUES('{text}');\n" for text in texts)
        + "SELECT sum(similarity(minhash(one.body, 5, 100), minhash(other.body, 5, 100)))"
        f" FROM texts AS one, texts AS other WHERE one.rowid <= {rows};\n"
    )
    return ["sqlite3", ":memory:", f'.load "{plugin}"', f'.read "{script}"']


def native_startup(bench: Bench) -> Table:
    """a hello-world from hone cc, against clang's"""
    table = Table("The median of 200 runs of a hello-world.")
    if bench.selects("hello"):
        progress("hello")
        source = bench.scratch / "hello.c"
        source.write_text('#include <stdio.h>\nint main(void) { puts("hello"); }\n')
        built = {"clang -O2": bench.scratch / "plain", "hone cc": bench.scratch / "honed"}
        Program([source]).build(bench.clang, built["clang -O2"])
        Program([source]).build_with_hone(bench.hone, built["hone cc"])
        for name, executable in built.items():
            seconds = (run([executable]).require_success().seconds for _ in range(200))
            table.rows.append({"Build": name, "Time": f"{statistics.median(seconds) * 1e3:.2f} ms"})
    return table

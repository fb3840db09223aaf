"""Suites that compare whole runs of the samples with their native builds."""

from tools.benchmark.bench import Bench, progress
from tools.benchmark.table import Ratio, Table, duration, megabytes
from tools.harness.process import Outcome, run
from tools.harness.program import Program

_TUNED = ("-O3", "-march=native")
_ROUNDING_SAMPLE = "rounding_math"


def workloads(bench: Bench) -> Table:
    """programs with run-time settings, against the best native build and specializing by hand"""
    table = Table("Speed-up over the best native build's run time. hone's time includes compiling.")
    for name, program in bench.samples("workloads").items():
        progress(name)
        # hone may not fuse a multiply and an add for this CPU, so neither may its model.
        by_hand = bench.native(program, [*_TUNED, "-DFIXED", "-ffp-contract=off"])
        wanted = by_hand.outcome
        build, native = _best_native_build(bench, program, wanted)
        cold, warm = bench.cold(program, wanted), bench.warm(program, wanted)
        built_cold, built_warm = bench.built_with_hone(program, wanted)
        table.rows.append(
            {
                "Workload": name,
                "Best native build": build,
                "Its time": duration(native),
                "By hand": Ratio(native / by_hand.seconds),
                "hone run, cold": Ratio(native / cold.seconds),
                "hone run, warm": Ratio(native / warm.seconds),
                "hone cc, cold": Ratio(native / built_cold.seconds),
                "hone cc, warm": Ratio(native / built_warm.seconds),
                "Cold against by hand": Ratio(by_hand.seconds / cold.seconds),
            }
        )
    return table


def _best_native_build(bench: Bench, program: Program, wanted: Outcome) -> tuple[str, float]:
    builds = {
        "clang -O2": (bench.clang, ("-O2",)),
        "clang -O3 native": (bench.clang, _TUNED),
        "gcc -O3 native": ("gcc", _TUNED),
    }
    trial_seconds = {}
    for name, (compiler, flags) in builds.items():
        program.build(compiler, bench.scratch / name, flags)
        trial_seconds[name] = run([bench.scratch / name]).require(wanted).seconds
    best = min(builds, key=trial_seconds.__getitem__)
    return best, bench.command([bench.scratch / best], wanted).seconds


def programs(bench: Bench) -> Table:
    """large third-party programs, against clang -O2"""
    table = Table("Cold `hone run` is against building and running, the rest against running.")
    for name, program in bench.samples("programs").items():
        progress(name)
        build = program.build(bench.clang, bench.scratch / name)
        native = bench.command([bench.scratch / name])
        cold, warm = bench.cold(program, native.outcome), bench.warm(program, native.outcome)
        built_cold, built_warm = bench.built_with_hone(program, native.outcome)
        table.rows.append(
            {
                "Program": name,
                "Native build": duration(build.seconds),
                "Native run": duration(native.seconds),
                "hone, cold": duration(cold.seconds),
                "Cold speed-up": Ratio((build.seconds + native.seconds) / cold.seconds),
                "hone, warm": duration(warm.seconds),
                "Warm speed-up": Ratio(native.seconds / warm.seconds),
                "Peak memory, cold": megabytes(cold.peak_bytes),
                "hone cc, cold": Ratio(native.seconds / built_cold.seconds),
                "hone cc, warm": Ratio(native.seconds / built_warm.seconds),
            }
        )
    return table


def stress(bench: Bench) -> Table:
    """programs whose values keep changing, against --tiering=optimized"""
    table = Table("Adaptive tiering against never specializing, both with an empty cache.")
    for name, program in bench.samples("stress").items():
        if name == _ROUNDING_SAMPLE:
            continue
        progress(name)
        wanted = bench.native(program).outcome
        generic, adaptive = bench.cold(program, wanted, "optimized"), bench.cold(program, wanted)
        table.rows.append(
            {
                "Program": name,
                "Optimized": duration(generic.seconds),
                "Adaptive": duration(adaptive.seconds),
                "Speed-up": Ratio(generic.seconds / adaptive.seconds),
                "Peak memory, optimized": megabytes(generic.peak_bytes),
                "Peak memory, adaptive": megabytes(adaptive.peak_bytes),
            }
        )
    return table


def rounding_math(bench: Bench) -> Table:
    """a -frounding-math vector loop, against its native builds"""
    table = Table("A vector loop built with `-frounding-math`. hone's time includes compiling.")
    sample = bench.samples("stress").get(_ROUNDING_SAMPLE)
    if sample:
        progress(_ROUNDING_SAMPLE)
        program = sample.with_flags("-frounding-math")
        plain = bench.native(program)
        wanted = plain.outcome
        natives = {"clang -O2": plain, "clang -O3 native": bench.native(program, _TUNED, wanted)}
        cold, warm = bench.cold(program, wanted), bench.warm(program, wanted)
        for build, native in natives.items():
            table.rows.append(
                {
                    "Native build": build,
                    "Its time": duration(native.seconds),
                    "hone, cold": Ratio(native.seconds / cold.seconds),
                    "hone, warm": Ratio(native.seconds / warm.seconds),
                }
            )
    return table

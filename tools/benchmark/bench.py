"""Times commands, and checks that every run prints the same."""

import shutil
import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from tools.harness.process import Outcome, Result, Word, run
from tools.harness.program import ROOT, Program, configured

SAMPLES = ROOT / "samples"


@dataclass(frozen=True)
class Bench:
    """The settings that all suites share. Each measurement is the quickest of `runs` runs."""

    hone: Path
    clang: str
    scratch: Path
    runs: int
    scale: str
    # Empty for all.
    only: Sequence[str]

    def selects(self, name: str) -> bool:
        return not self.only or name in self.only

    def samples(self, folder: str) -> dict[str, Program]:
        return {
            path.stem: Program([f"-DSCALE={self.scale}", path])
            for path in sorted((SAMPLES / folder).iterdir())
            if path.suffix in (".c", ".cpp") and self.selects(path.stem)
        }

    def command(self, command: Sequence[Word], wanted: Outcome | None = None) -> Result:
        first = _checked(command, wanted)
        return _quickest([first, *(_checked(command, first.outcome) for _ in range(self.runs - 1))])

    def native(
        self, program: Program, flags: Sequence[str] = ("-O2",), wanted: Outcome | None = None
    ) -> Result:
        executable = self.scratch / "native"
        program.build(self.clang, executable, flags)
        return self.command([executable, *program.arguments], wanted)

    def cold(self, program: Program, wanted: Outcome, tiering: str = "adaptive") -> Result:
        """Each run starts with an empty cache, and pays for filling it."""
        results = []
        for _ in range(self.runs):
            results.append(_checked(self._with_empty_cache(program, tiering), wanted))
        return _quickest(results)

    def warm(self, program: Program, wanted: Outcome) -> Result:
        """Each run is the second: it has what one run left in the cache, and no more."""
        results = []
        for _ in range(self.runs):
            command = self._with_empty_cache(program, "adaptive")
            _checked(command, wanted)
            results.append(_checked(command, wanted))
        return _quickest(results)

    def self_specializing(self, command: Sequence[Word], wanted: Outcome) -> tuple[Result, Result]:
        """The cold and the warm run of a command whose code is from `hone cc`."""
        cold, warm = [], []
        for _ in range(self.runs):
            complete = configured(command, self._empty_cache())
            cold.append(_checked(complete, wanted))
            warm.append(_checked(complete, wanted))
        return _quickest(cold), _quickest(warm)

    def built_with_hone(self, program: Program, wanted: Outcome) -> tuple[Result, Result]:
        executable = self.scratch / "honed"
        program.build_with_hone(self.hone, executable)
        return self.self_specializing([executable, *program.arguments], wanted)

    def bitcode(self, source: Path, flags: Sequence[str] = ()) -> Path:
        """By default, the front end's output for -O2 with no pass run on it."""
        output = self.scratch / f"{source.stem}.bc"
        level = flags or ["-O2", "-Xclang", "-disable-llvm-passes"]
        run([self.clang, "-w", *level, "-emit-llvm", "-c", source, "-o", output]).require_success()
        return output

    def _with_empty_cache(self, program: Program, tiering: str) -> list[Word]:
        return program.under_hone(self.hone, self._empty_cache(), tiering)

    def _empty_cache(self) -> Path:
        cache = self.scratch / "cache"
        shutil.rmtree(cache, ignore_errors=True)
        return cache


def progress(name: str) -> None:
    print(f"measuring {name}", file=sys.stderr, flush=True)


def _checked(command: Sequence[Word], wanted: Outcome | None) -> Result:
    result = run(command)
    return result.require(wanted) if wanted else result.require_success()


def _quickest(results: Sequence[Result]) -> Result:
    """The least time, with the most memory that any run took."""
    quickest = min(results, key=lambda result: result.seconds)
    return replace(quickest, peak_bytes=max(result.peak_bytes for result in results))

"""Runs one generated program natively, under hone run, and built by hone cc."""

import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum
from pathlib import Path

from tools.harness.process import Failure, Result, run
from tools.harness.program import Program, configured

_TIERINGS = ("adaptive", "stress")
_HONE_TIMEOUT = 120


class Verdict(Enum):
    MATCHED = "matched"
    FAILED = "failed"
    SLOW = "skipped as slow natively"
    AMBIGUOUS = "skipped as native builds disagree"


@dataclass(frozen=True)
class Generator:
    name: str
    # Takes a seed and a scratch folder, and returns C source.
    generate: Callable[[int, Path], str]
    flags: Sequence[str]
    native_timeout: float
    # If its programs always end and are well defined, nothing excuses a seed.
    reliable: bool


@dataclass(frozen=True)
class Trials:
    hone: Path
    clang: str
    keep: Path

    def run(self, generator: Generator, seed: int) -> Verdict:
        with tempfile.TemporaryDirectory(prefix="hone-differential-") as folder:
            source = Path(folder) / f"{generator.name}-{seed}.c"
            source.write_text(generator.generate(seed, source.parent))
            try:
                return self._compare(generator, source)
            except Failure as failure:
                self.keep.mkdir(parents=True, exist_ok=True)
                kept = self.keep / source.name
                kept.write_text(source.read_text())
                log = str(failure).replace(str(source), str(kept))
                kept.with_suffix(".log").write_text(log + "\n")
                print(f"FAILED {kept}\n{log}", flush=True)
                return Verdict.FAILED

    def _compare(self, generator: Generator, source: Path) -> Verdict:
        program = Program([*generator.flags, source])

        def run_natively(level: str) -> Result:
            program.build(self.clang, source.with_suffix(""), [level, "-fuse-ld=lld"])
            return run([source.with_suffix("")], generator.native_timeout)

        native = run_natively("-O0")
        if native.timed_out and not generator.reliable:
            return Verdict.SLOW
        try:
            wanted = native.require_success().outcome
            honed = source.with_suffix(".honed")
            program.build_with_hone(
                self.hone, honed, ["-fverify-intermediate-code", "-fuse-ld=lld"]
            )
            for tiering in _TIERINGS:
                run(configured([honed], None, tiering), _HONE_TIMEOUT).require(wanted)
                run(program.under_hone(self.hone, None, tiering), _HONE_TIMEOUT).require(wanted)
        except Failure:
            if not generator.reliable and run_natively("-O2").outcome != native.outcome:
                return Verdict.AMBIGUOUS
            raise
        return Verdict.MATCHED

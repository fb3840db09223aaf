"""A program's files and flags, and the commands that build it natively or run it under hone."""

import argparse
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tools.harness.process import Result, Word, run

ROOT = Path(__file__).resolve().parents[2]
TIERINGS = ("baseline", "optimized", "adaptive", "stress")


@dataclass(frozen=True)
class Program:
    # Files and compiler flags, which mean the same to Clang and to hone.
    inputs: Sequence[Word]
    arguments: Sequence[str] = ()

    def with_flags(self, *flags: str) -> "Program":
        return Program([*self.inputs, *flags], self.arguments)

    def compiler_arguments(self) -> list[Word]:
        only_cxx = self._has(".cpp") and not self._has(".c")
        return ["-w", *(["-std=c++20"] if only_cxx else []), *self.inputs]

    def build(self, compiler: Word, executable: Path, flags: Sequence[str] = ("-O2",)) -> Result:
        """Links the libraries that hone provides unasked."""
        libraries = ["-lstdc++", "-lm"] if self._has(".cpp") else ["-lm"]
        command = [compiler, *flags, *self.compiler_arguments(), *libraries, "-o", executable]
        return run(command).require_success()

    def under_hone(self, hone: Path, cache: Path | None, tiering: str = "adaptive") -> list[Word]:
        caching = f"--cache-dir={cache}" if cache else "--no-cache"
        tail = ["--", *self.arguments] if self.arguments else []
        return [hone, "run", f"--tiering={tiering}", caching, *self.compiler_arguments(), *tail]

    def build_with_hone(self, hone: Path, executable: Path, flags: Sequence[str] = ()) -> Result:
        return self.build(hone, executable, ["cc", *flags])

    def _has(self, suffix: str) -> bool:
        return any(str(word).endswith(suffix) for word in self.inputs)


def configured(
    command: Sequence[Word], cache: Path | None, tiering: str = "adaptive"
) -> list[Word]:
    """Gives options to whatever `command` runs that was built by `hone cc`."""
    caching = f"HONE_CACHE_DIR={cache}" if cache else "HONE_NO_CACHE=1"
    return ["env", f"HONE_TIERING={tiering}", caching, *command]


def add_tool_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--hone",
        type=lambda path: Path(path).absolute(),
        default=ROOT / "build/bin/hone",
        help="the command to run (default: build/bin/hone)",
    )
    parser.add_argument("--clang", default="clang-22", help="for native builds (default: clang-22)")

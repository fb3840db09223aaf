"""Checks the code examples in README.md and docs/, and runs those that are whole programs.

A block's language says how it is checked. A fragment of C or C++ may be declarations or
statements, and may use the names in tests/docs/context.hpp if it is C++.
"""

import argparse
import json
import re
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from tools.harness.process import Failure, Word, run
from tools.harness.program import ROOT, add_tool_options

_BLOCK = re.compile(r"^```(\S*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
_INCLUDE = re.compile(r"^#include .*$", re.MULTILINE)
_MAIN = re.compile(r"^int main\(", re.MULTILINE)
# Output, diagrams and transcripts.
_PROSE = {"", "text", "console"}


@dataclass(frozen=True)
class Example:
    page: Path
    line: int
    language: str
    code: str


def find_examples() -> Iterator[Example]:
    for page in [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]:
        text = page.read_text(encoding="utf-8")
        for block in _BLOCK.finditer(text):
            if block[1] not in _PROSE:
                yield Example(page, text.count("\n", 0, block.start(2)) + 1, block[1], block[2])


class Checker:
    def __init__(self, options: argparse.Namespace, scratch: Path) -> None:
        self.hone: Path = options.hone
        self.clang: str = options.clang
        self.host_flags: list[str] = options.host_flag
        self.scratch = scratch

    def check(self, example: Example) -> None:
        checks: dict[str, Callable[[Example], object]] = {
            "c": self._check_source,
            "cpp": self._check_source,
            "llvm": self._check_ir,
            "json": lambda example: json.loads(example.code),
            "sh": lambda example: self._run("bash", "-n", self._save(example)),
            "cmake": self._check_cmake,
        }
        if example.language not in checks:
            raise Failure(f"nothing checks the language '{example.language}'")
        checks[example.language](example)

    def _save(self, example: Example, code: str = "") -> Path:
        path = self.scratch / f"example.{'ll' if example.language == 'llvm' else example.language}"
        path.write_text(code or example.code, encoding="utf-8")
        return path

    def _run(self, *command: Word) -> None:
        run(command, timeout=120, folder=self.scratch).require_success()

    def _check_ir(self, example: Example) -> None:
        self._run(self.clang, "-w", "-S", "-emit-llvm", "-o", "/dev/null", self._save(example))

    def _check_cmake(self, example: Example) -> None:
        # A function's body is parsed, but not run.
        self._run("cmake", "-P", self._save(example, f"function(f)\n{example.code}endfunction()\n"))

    def _check_source(self, example: Example) -> None:
        is_cxx = example.language == "cpp"
        compiler: list[Word] = [self.clang, "-Wall", "-Wno-unused", "-Werror"]
        compiler += ["--driver-mode=g++", "-std=c++17"] if is_cxx else []
        compiler += ["-I", ROOT / "runtime/include"]
        if not _MAIN.search(example.code):
            context = ROOT / ("tests/docs/context.hpp" if is_cxx else "runtime/include/hone/hone.h")
            self._check_fragment(example, [*compiler, "-fsyntax-only", "-include", context])
        elif "<hone/" in example.code:
            libraries = self.hone.parent.parent / "lib"
            linking = [f"-L{libraries}", f"-Wl,-rpath,{libraries}", "-lhone", *self.host_flags]
            self._run(*compiler, self._save(example), *linking, "-o", "host")
            self._run("env", "HONE_NO_CACHE=1", "./host")
        else:
            self._run(self.hone, "run", "--no-cache", "-Wall", "-Werror", self._save(example))

    def _check_fragment(self, example: Example, compiler: list[Word]) -> None:
        includes = "\n".join(_INCLUDE.findall(example.code))
        body = f'#line {example.line} "{example.page}"\n{_INCLUDE.sub("", example.code)}'
        scope = "namespace example {{\n{}}}" if example.language == "cpp" else "{}"
        failures = []
        for form in ("void example(void) {{\n{}}}", scope):
            try:
                return self._run(*compiler, self._save(example, f"{includes}\n{form.format(body)}"))
            except Failure as failure:
                failures.append(str(failure))
        raise Failure("as statements:\n{}\nas declarations:\n{}".format(*failures))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python3 -m tests.check_docs", description=__doc__)
    add_tool_options(parser)
    parser.add_argument("--host-flag", action="append", default=[], help="for linking with libhone")
    options = parser.parse_args()
    examples = list(find_examples())
    failures = []
    with tempfile.TemporaryDirectory(prefix="hone-docs-") as scratch:
        for example in examples:
            try:
                Checker(options, Path(scratch)).check(example)
            except (Failure, json.JSONDecodeError) as failure:
                failures.append(f"--- {example.page.relative_to(ROOT)}:{example.line}\n{failure}")
    if failures or not examples:
        sys.exit("\n".join(failures) or "found no example")
    print(f"checked {len(examples)} examples")


if __name__ == "__main__":
    main()

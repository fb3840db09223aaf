"""Programs from Csmith, which cover much of C but never get hot."""

from pathlib import Path

from tools.harness.process import run

FLAGS = ("-I/usr/include/csmith",)

# Small programs find more for each second than large ones, and are easier to read when they do.
_SHAPE = (
    "--max-funcs 4 --max-block-depth 3 --max-block-size 3 --max-expr-complexity 6"
    " --max-array-dim 2 --max-array-len-per-dim 6 --max-struct-fields 5"
    " --concise --no-argc --no-packed-struct"
)


def generate(seed: int, scratch: Path) -> str:
    # Csmith leaves a file in its working folder.
    result = run(["csmith", "--seed", str(seed), *_SHAPE.split()], folder=scratch)
    return result.require_success().outcome.output

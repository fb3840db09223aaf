"""Settings for every lit test. lit reaches this file through the build's lit.site.cfg.py."""

import os
import platform
import shlex
from importlib import import_module
from pathlib import Path
from typing import Any

# lit provides these, and has no type information.
config: Any = globals()["config"]
lit_config: Any = globals()["lit_config"]
formats: Any = import_module("lit.formats")

source = Path(config.hone_source_dir)
build = Path(config.hone_build_dir)
llvm = Path(config.llvm_binary_dir)
hone = build / "bin/hone"

config.name = "hone"
config.suffixes = [".c", ".cpp", ".ll", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = str(source / "tests/lit")
config.test_exec_root = str(build / "tests/lit")

# RUN lines go to bash. No test sees another's cache, or the user's.
config.test_format = formats.ShTest(
    execute_external=True,
    preamble_commands=[
        'export HONE_CACHE_DIR="%t.hone-cache" XDG_CACHE_HOME="%t.user-cache"',
        'rm -rf "$HONE_CACHE_DIR" "$XDG_CACHE_HOME" && mkdir -m 700 "$HONE_CACHE_DIR"',
    ],
)
config.environment = {
    name: value for name, value in config.environment.items() if not name.startswith("HONE_")
}
config.environment["PATH"] = os.pathsep.join([str(llvm), config.environment["PATH"]])

config.available_features.add(platform.machine())
if config.hone_sanitizers:
    config.available_features.add("sanitizer")
lit_config.maxIndividualTestTime = 600 if config.hone_sanitizers else 120

# opt isn't built with the sanitizer that the plugin needs.
preload: list[str | Path] = []
if "address" in config.hone_sanitizers:
    sanitizer = next(
        llvm.parent.glob(f"lib/clang/*/lib/*/libclang_rt.asan-{platform.machine()}.so")
    )
    preload = [
        "env",
        f"LD_PRELOAD={sanitizer}",
        "ASAN_OPTIONS=detect_leaks=0:allow_user_poisoning=0",
    ]

# A name comes before any that is a prefix of it.
commands: dict[str, list[str | Path]] = {
    "%hone": [hone],
    "%compare_with_native": [
        *("env", f"PYTHONPATH={source}", config.python, "-m", "tests.check_program"),
        *("--hone", hone, "--clang", llvm / "clang", "--"),
    ],
    "%clangxx": [llvm / "clang++"],
    "%clang": [llvm / "clang"],
    # No file of the user's has a say, and no server is asked for debug information.
    "%gdb": ["gdb", "-nx", "-batch", "-iex", "set debuginfod enabled off"],
    "%opt": [*preload, llvm / "opt", "-load-pass-plugin", build / "lib/hone-passes.so"],
    "%python": [config.python],
    "%show_report": [config.python, source / "tests/lit/Inputs/show_report.py"],
    "%samples": [source / "samples"],
}
config.substitutions += [(name, shlex.join(map(str, words))) for name, words in commands.items()]

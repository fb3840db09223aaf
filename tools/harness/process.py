"""Runs a command to its end, and measures it."""

import contextlib
import os
import shlex
import signal
import subprocess
import tempfile
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

Word = str | Path


class Failure(Exception):
    """A command went wrong. The message is for the user."""


@dataclass(frozen=True)
class Outcome:
    """What a program must reproduce. A negative status is the signal that ended it."""

    output: str
    status: int = 0


@dataclass(frozen=True)
class Result:
    command: str
    outcome: Outcome
    errors: str
    timed_out: bool
    seconds: float
    # Linux starts the count at the parent's size, so this is never below Python's own.
    peak_bytes: int

    def describe(self) -> str:
        ending = "timed out" if self.timed_out else f"status {self.outcome.status}"
        return f"$ {self.command}\n{self.outcome.output[-2000:]}{self.errors[-8000:]}[{ending}]"

    def require_success(self) -> "Result":
        if self.outcome.status:
            raise Failure(self.describe())
        return self

    def require(self, wanted: Outcome) -> "Result":
        if self.outcome != wanted:
            raise Failure(
                f"{self.describe()}\nwanted:\n{wanted.output[-2000:]}[status {wanted.status}]"
            )
        return self


def run(command: Sequence[Word], timeout: float = 600, folder: Path | None = None) -> Result:
    """Runs with no input and none of the user's HONE_ settings. No child outlives the call."""
    words = [str(word) for word in command]
    environment = {k: v for k, v in os.environ.items() if not k.startswith("HONE_")}
    # Files, not pipes: nothing has to be drained while the clock runs.
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        start = time.perf_counter()
        try:
            process = subprocess.Popen(
                words,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=errors,
                cwd=folder,
                env=environment,
                process_group=0,
            )
        except OSError as error:
            raise Failure(f"cannot run {words[0]}: {error.strerror}") from error
        watchdog = threading.Timer(timeout, _kill_group, [process.pid])
        watchdog.start()
        try:
            _, status, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - start
        finally:
            watchdog.cancel()
            _kill_group(process.pid)
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        return Result(
            command=shlex.join(words),
            outcome=Outcome(output.read().decode(errors="backslashreplace"), process.returncode),
            errors=errors.read().decode(errors="backslashreplace"),
            timed_out=seconds >= timeout,
            seconds=seconds,
            peak_bytes=usage.ru_maxrss * 1024,
        )


def _kill_group(leader: int) -> None:
    with contextlib.suppress(ProcessLookupError):
        os.killpg(leader, signal.SIGKILL)

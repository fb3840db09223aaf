"""The suites that measure the prompt."""

import statistics
import subprocess
import time
from collections.abc import Callable

from tools.benchmark.bench import Bench, progress
from tools.benchmark.table import Ratio, Table, duration
from tools.harness.process import Failure, Outcome, Word, run

_SCRIPTS = {
    "standard_headers": [
        *("#include <iostream>", "#include <map>", "#include <vector>"),
        "std::map<int, std::vector<int>> groups;",
        "groups[1].push_back(2);",
        "std::cout << groups[1][0] << std::endl;",
    ],
    "many_lines": [
        "#include <cstdio>",
        *(f"int f{i}(int x) {{ return x + {i}; }}\nint v{i} = f{i}(2);" for i in range(200)),
        'printf("%d\\n", v199);',
    ],
    "hot_loop": [
        "#include <cstdio>",
        "using Number = unsigned long;",
        "Number mod(Number x, Number m) { return x % m; }",
        "Number sum(Number n, Number m) { Number total = 0; "
        "for (Number i = 0; i < n; i++) total += mod(i * i, m); return total; }",
        'printf("%lu\\n", sum(400000000, 1000003));',
    ],
}

# Each line's value is its number.
_LINES: dict[str, Callable[[int], str]] = {
    "new_function": lambda i: f"int f{i}(int x) {{ return x + {i}; }} f{i}(0)",
    "redefinition": lambda i: f"int f() {{ return {i}; }} int value = f(); value",
}
_EARLY, _LATE, _WINDOW = 50, 5000, 25


def repl(bench: Bench) -> Table:
    """piped sessions, against clang-repl"""
    table = Table("Whole sessions, piped to `clang-repl` and to `hone repl`.")
    for name, lines in _SCRIPTS.items():
        if not bench.selects(name):
            continue
        progress(name)
        script = bench.scratch / name
        script.write_text("\n".join(lines) + "\n")
        piped: list[Word] = ["sh", "-c", 'exec "$@" < "$0"', script]
        found = run([bench.clang, "-print-prog-name=clang-repl"]).require_success()
        peer = bench.command([*piped, found.outcome.output.strip()])
        # clang-repl ends with a blank line.
        wanted = Outcome(peer.outcome.output.strip() + "\n")
        own = bench.command([*piped, bench.hone, "repl", "--no-cache"], wanted)
        table.rows.append(
            {
                "Session": name,
                "clang-repl": duration(peer.seconds),
                "hone": duration(own.seconds),
                "Speed-up": Ratio(peer.seconds / own.seconds),
            }
        )
    return table


def long_session(bench: Bench) -> Table:
    """the prompt's time to answer, early and late in a session"""
    table = Table(f"Time from a line to its value: the median of the {2 * _WINDOW} around each.")
    for name, line in _LINES.items():
        if not bench.selects(name):
            continue
        progress(name)
        seconds = _time_answers(bench, line)
        early, late = (
            statistics.median(seconds[middle - _WINDOW : middle + _WINDOW])
            for middle in (_EARLY, _LATE)
        )
        table.rows.append(
            {"Each line": name, f"Line {_EARLY}": duration(early), f"Line {_LATE}": duration(late)}
        )
    return table


def _time_answers(bench: Bench, line: Callable[[int], str]) -> list[float]:
    seconds = []
    command: list[Word] = [bench.hone, "repl", "--no-cache"]
    pipe = subprocess.PIPE
    with subprocess.Popen(
        command, stdin=pipe, stdout=pipe, stderr=subprocess.STDOUT, text=True
    ) as process:
        assert process.stdin and process.stdout
        for number in range(_LATE + _WINDOW):
            start = time.perf_counter()
            print(line(number), file=process.stdin, flush=True)
            answer = process.stdout.readline()
            seconds.append(time.perf_counter() - start)
            if answer != f"(int) {number}\n":
                raise Failure(f"{line(number)}\ngave {answer!r}")
    return seconds

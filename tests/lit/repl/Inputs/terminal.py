"""Types at `hone repl` through a pseudo-terminal. Arguments: the command and a scratch folder."""

import fcntl
import os
import pty
import select
import struct
import sys
import termios

PROMPT = "hone> "
CONTROL_C, CONTROL_D, UP, LEFT = "\x03", "\x04", "\x1b[A", "\x1b[D"


class Terminal:
    def __init__(self, command: str, folder: str) -> None:
        environment = {**os.environ, "TERM": "xterm", "LC_ALL": "C.UTF-8", "XDG_STATE_HOME": folder}
        environment.pop("NO_COLOR", None)
        self.process, self.device = pty.fork()
        if self.process == 0:
            os.execve(command, [command, "repl"], environment)
        fcntl.ioctl(self.device, termios.TIOCSWINSZ, struct.pack("4H", 50, 500, 0, 0))
        self.unread = b""
        self.expect("Type :help")
        self.wait_for_prompt()

    def type(self, keys: str) -> None:
        os.write(self.device, keys.encode())

    def expect(self, text: str) -> str:
        """Returns what came before it."""
        while text.encode() not in self.unread:
            if not select.select([self.device], [], [], 60)[0]:
                os.kill(self.process, 9)
                sys.exit(f"wanted {text!r} after {self.unread!r}")
            self.unread += os.read(self.device, 4096)
        before, _, self.unread = self.unread.partition(text.encode())
        return before.decode()

    def wait_for_prompt(self, prompt: str = PROMPT) -> None:
        self.expect(prompt)
        # The editor prints its prompt before it takes the terminal over.
        while termios.tcgetattr(self.device)[3] & termios.ICANON:
            select.select([], [], [], 0.001)

    def enter(self, keys: str, *answers: str) -> None:
        self.type(keys + "\n")
        for answer in answers:
            self.expect(answer)
        self.wait_for_prompt()

    def leave(self) -> None:
        self.type(CONTROL_D)
        assert os.waitstatus_to_exitcode(os.waitpid(self.process, 0)[1]) == 0


def make_mistakes(terminal: Terminal) -> None:
    terminal.enter("int count = 0, zero = 0, *null = nullptr; int absent();")
    terminal.enter("int deep(int n) { return deep(n + 1) + 1; }")
    mistakes = {
        # Diagnostics have colour here.
        "nonsense": "\x1b[0;1;31merror: ",
        "absent()": "undefined symbol",
        'throw std::logic_error("why");': "std::logic_error: why",
        "assert(zero);": "error: aborted",
        "abort();": "error: aborted",
        "*null": "null pointer dereference",
        "1 / zero": "division by zero",
        "deep(0)": "stack overflow",
    }
    for number, (mistake, message) in enumerate(mistakes.items(), 1):
        terminal.enter(mistake, message)
        terminal.enter("++count", f"(int) {number}")


def interrupt(terminal: Terminal) -> None:
    for endless in (
        "while (true) {}",
        "while (true) free(malloc(100000 + zero++ % 2));",
        'while (true) std::vector<std::string>(9, std::string(5000, 1)).at(zero % 9) += "x";',
        "std::this_thread::sleep_for(std::chrono::hours(1));",
        "std::mutex stuck; stuck.lock(); stuck.lock();",
    ):
        terminal.type(f'puts("run" "ning"); {endless}\n')
        terminal.expect("running")
        terminal.type(CONTROL_C)
        terminal.expect("error: interrupted")
        terminal.wait_for_prompt()
        terminal.enter("std::to_string(count)", '(std::string) "8"')

    # At the prompt it drops what has been typed.
    terminal.type("int unfinished() {\n")
    terminal.wait_for_prompt("  ... ")
    terminal.type("dropped")
    terminal.expect("dropped")
    terminal.type(CONTROL_C)
    terminal.wait_for_prompt()
    terminal.enter("count", "(int) 8")


def edit(terminal: Terminal) -> None:
    terminal.enter(f"1 + 3{LEFT}2", "(int) 24")
    terminal.enter('std::string("é").size()', "(unsigned long) 2")
    terminal.enter("std::vector<int> numbers{5};")
    for typed, completed in {"numb": "ers", ".push_b": "ack"}.items():
        terminal.type(typed + "\t")
        terminal.expect(completed)
    terminal.enter("(6); numbers", "{ 5, 6 }")
    terminal.type("std::unordered_m\t")
    terminal.expect("unordered_multiset")
    terminal.expect("std::unordered_m")
    terminal.type("\x15:ty\t")
    terminal.expect("pe")
    terminal.enter(" count", "int")

    terminal.type('if (!count) {\n\tputs("y" "es");\n}\nelse {\n\tputs("n" "o");\n}\n')
    assert "error" not in terminal.expect("no\r\n")
    terminal.wait_for_prompt()
    terminal.enter("6 * 7", "(int) 42")


def main() -> None:
    terminal = Terminal(*sys.argv[1:])
    make_mistakes(terminal)
    interrupt(terminal)
    edit(terminal)
    terminal.leave()

    terminal = Terminal(*sys.argv[1:])
    terminal.enter(UP, "(int) 42")
    terminal.leave()


if __name__ == "__main__":
    main()

"""Random C statements, with an estimate of the work that they do."""

from dataclasses import dataclass, field
from random import Random

from tools.differential.expressions import INTEGERS, REALS, WORD_COUNT, Expressions
from tools.differential.settings import INTEGER_KINDS, KINDS, MAX_TRIPS, POOL_SIZE, Kind

# Limits the statements that one call runs, so that a program makes many calls.
_WORK_LIMIT = 400
RESULT = "a * 3 + b * 5 + c + bits(p) + bits(q)"


@dataclass(frozen=True)
class Callee:
    name: str
    kinds: list[str]
    recursive: bool
    work: float


@dataclass
class Body:
    """Collects the lines of one function."""

    random: Random
    kinds: dict[str, Kind]
    expressions: Expressions
    callees: list[Callee]
    may_return: bool
    lines: list[str] = field(default_factory=list)
    # Roughly the statements that run in one call.
    work: float = 0
    _repeats: float = 1
    _indent: int = 1
    _labels: int = 0
    _exits: list[str] = field(default_factory=list)

    def emit(self, line: str) -> None:
        self._indent -= line.startswith("}")
        self.lines.append("  " * self._indent + line)
        self._indent += line.endswith("{")
        self.work += self._repeats * (not line.startswith("}"))

    def block(self, depth: int, most: int = 2) -> None:
        for _ in range(self.random.randint(1, most)):
            self._statement(depth)

    def loop(self, depth: int) -> None:
        self._labels += 1
        counter, label = f"i{self._labels}", f"after_{self._labels}"
        steered = self.random.random() < 0.8
        if steered:
            trips = int(self.kinds["trips"].pool[0])
            bound = f"(int){self.expressions.setting('trips')}"
            self.expressions.counters.append(counter)
        else:
            trips = self.random.randint(7, 20)
            bound = str(trips)
        self.emit(f"int {counter};")
        self.emit(f"for ({counter} = 0; {counter} < {bound}; {counter}++) {{")
        self._exits.append(label)
        self._repeated(trips, depth - 1)
        self._assign()
        self._exits.pop()
        if steered:
            self.expressions.counters.pop()
        self.emit("}")
        # The counter outlives the loop, whichever way it ended.
        self.emit(f"{label}: {self.random.choice(INTEGERS)} += (u32){counter};")

    def call(self, callee: Callee, depth_argument: str | None = None) -> None:
        arguments = ["s", "alias", "tick", self.expressions.integer(1)]
        for kind in callee.kinds:
            literal = self.random.random() < 0.15
            pool = self.kinds[kind].pool
            arguments.append(
                self.random.choice(pool) if literal else self.expressions.setting(kind)
            )
        if callee.recursive:
            arguments.append(depth_argument or f"(int){self.expressions.setting('trips')}")
        self.emit(f"{self.random.choice(INTEGERS)} += {callee.name}({', '.join(arguments)});")
        self.work += self._repeats * callee.work

    def change_setting(self) -> None:
        kind = self.random.choice(KINDS)
        value = f"pool_{kind}[{self.random.randrange(1, POOL_SIZE)}]"
        self.emit(f"if ({self.expressions.moment()}) {self.expressions.setting(kind)} = {value};")

    def aim_alias(self) -> None:
        """Points a store that has long been harmless at a setting, for a few rounds."""
        kind = self.random.choice(INTEGER_KINDS)
        place = self.random.choice([f"s->{kind}", f"global_{kind}"])
        # A store of a word needs a word; the signed type of the same size may alias it.
        if self.kinds[kind].type in ("u32", "int"):
            pointer, cast = "alias", "u32 *"
        else:
            pointer, cast = "bytes", "unsigned char *"
        self.emit(f"if ({self.expressions.moment()}) {pointer} = ({cast})&{place};")
        self.emit(f"if (tick % 64 == 63) {pointer} = ({cast})&scratch;")

    def _repeated(self, times: float, depth: int) -> None:
        outer = self._repeats
        self._repeats *= times
        self.block(depth)
        self._repeats = outer

    def _affords(self, work: float) -> bool:
        return self.work + self._repeats * work < _WORK_LIMIT

    def _statement(self, depth: int) -> None:
        callees = [callee for callee in self.callees if self._affords(callee.work)]
        match self.random.randrange(12):
            case 0 | 1 | 2 if depth > 0 and self._affords(15):
                self.loop(depth)
            case 3 if depth > 0:
                self._branch(depth - 1)
            case 4 if depth > 0:
                self._switch()
            case 5 if callees:
                self.call(self.random.choice(callees))
            case 6 | 7 if self._exits:
                self._leave()
            case 8:
                self.change_setting()
            case 9:
                target = self.random.choice(["*alias", "*bytes"])
                self.emit(f"{target} = 1 + {self.expressions.integer(0)} % {MAX_TRIPS};")
            case _:
                self._assign()

    def _assign(self) -> None:
        pick, expressions = self.random.choice, self.expressions
        match self.random.randrange(7):
            case 0:
                self.emit(f"{pick(REALS)} = {expressions.real()};")
            case 1:
                self.emit(f"{expressions.word()} += {expressions.integer()};")
            case 2:
                target, source = (f"words + {pick(INTEGERS)} % {WORD_COUNT - 4}" for _ in range(2))
                self.emit(f"__builtin_memmove({target}, {source}, {expressions.setting('size')});")
            case _:
                self.emit(f"{pick(INTEGERS)} {pick('+-^')}= {expressions.integer()};")

    def _branch(self, depth: int) -> None:
        self.emit(f"if ({self.expressions.condition()}) {{")
        self._repeated(0.5, depth)
        self.emit("} else {")
        self._repeated(0.5, 0)
        self.emit("}")

    def _switch(self) -> None:
        subjects = [
            f"(int){self.expressions.setting('mode')}",
            f"{self.expressions.integer(0)} % 5",
        ]
        self.emit(f"switch ({self.random.choice(subjects)}) {{")
        for label in [*(f"case {n}" for n in self.random.sample(range(5), 2)), "default"]:
            self.emit(f"{label}:")
            self._assign()
            if self.random.random() < 0.7:
                self.emit("break;")
        self.emit("}")

    def _leave(self) -> None:
        ways = ["break", "continue", f"goto {self.random.choice(self._exits)}"]
        if self.may_return:
            ways.append(f"return {RESULT}")
        self.emit(f"if ({self.expressions.rare_condition()}) {self.random.choice(ways)};")

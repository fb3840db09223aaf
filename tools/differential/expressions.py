"""Random C expressions with no side effects and no undefined behaviour.

Integer expressions have type u32 or u64, so they wrap. No NaN is ever stored or looked into.
"""

from dataclasses import dataclass, field
from random import Random

from tools.differential.settings import MAX_TRIPS

WORD_COUNT = 64
INTEGERS = ("a", "b", "c")
REALS = ("p", "q")


@dataclass
class Expressions:
    random: Random
    # The kinds of setting that this function also holds in a variable of that name.
    local_kinds: list[str]
    # The counters of the enclosing loops that stay below MAX_TRIPS.
    counters: list[str] = field(default_factory=list)

    def setting(self, kind: str) -> str:
        places = [f"s->{kind}", f"global_{kind}"]
        return self.random.choice(places + [kind] * 3 * (kind in self.local_kinds))

    def word(self) -> str:
        """An element of the global array, often at a signed, strided index."""
        if self.counters and self.random.random() < 0.7:
            offset = self.random.randrange(WORD_COUNT - MAX_TRIPS * MAX_TRIPS)
            counter = self.random.choice(self.counters)
            return f"words[{counter} * (int){self.setting('trips')} + {offset}]"
        return f"words[{self.random.choice(INTEGERS)} % {WORD_COUNT}]"

    def integer(self, depth: int = 2) -> str:
        pick = self.random.choice
        if depth == 0:
            counters = [f"(u32){counter}" for counter in self.counters]
            literal = f"{self.random.getrandbits(pick([3, 8, 32]))}u"
            entry = f"{self.setting('table')}[{pick([*self.counters, '2', 'a % 8'])}]"
            return pick([*INTEGERS, *INTEGERS, *counters, "tick", literal, entry, self.word()])
        left = self.integer(depth - 1)
        match self.random.randrange(10):
            case 0 | 1:
                return f"({left} {pick('/%')} {self.setting('divisor')})"
            case 2:
                return f"(u32)((int){left} {pick('/%')} (int){self.setting('divisor')})"
            case 3:
                return f"({left} {pick(['<<', '>>'])} {self.setting('shift')})"
            case 4:
                return f"({self.condition(0)} ? {left} : {self.integer(0)})"
            case 5:
                return f"{self.setting('step')}({left})"
            case 6:
                return f"(u64)({pick(['signed char', 'short', 'int', 'unsigned char'])}){left}"
            case _:
                return f"({left} {pick('+-*^|&')} {self.integer(depth - 1)})"

    def real(self) -> str:
        pick = self.random.choice
        operand = pick([*REALS, f"(float)({self.integer(0)} % 1000)"])
        operation = f"{operand} {pick('*/+-')} {self.setting('gain')}"
        return f"bounded({operation}{pick(['', ' + p', ' * 0.75', ' - q'])})"

    def condition(self, depth: int = 1) -> str:
        pick = self.random.choice
        match self.random.randrange(5):
            case 0 | 1:
                return f"(int){self.setting('mode')} {pick(['==', '!=', '<'])} {pick('0123')}"
            case 2:
                return f"{pick(REALS)} {pick(['<', '>='])} {self.setting('gain')}"
            case _:
                return f"{self.integer(depth)} % {pick('235')} == 1"

    def rare_condition(self) -> str:
        return f"({self.integer(1)} + tick) % {self.random.choice([11, 61, 1009])} == 7"

    def moment(self) -> str:
        """True in one round only, late enough that the code before it has got hot."""
        condition = f"tick == ROUNDS / 32 * {self.random.randint(12, 30)}"
        if self.counters and self.random.random() < 0.5:
            condition += f" && {self.random.choice(self.counters)} == 1"
        return condition

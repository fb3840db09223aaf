"""Seeded C programs that get hot on stable settings, which then change."""

from random import Random

from tools.differential.expressions import WORD_COUNT, Expressions
from tools.differential.settings import KINDS, Kind, choose_kinds
from tools.differential.statements import RESULT, Body, Callee

# Statements that a program runs: some tens of milliseconds in unoptimized code.
_WORK = 20_000_000

# No headers, since parsing them would take as long as the rest of the build.
_PRELUDE = f"""\
int printf(const char *, ...);
typedef unsigned u32;
typedef unsigned long long u64;
typedef u32 (*Step)(u32);
typedef const u32 *Table;

static u32 words[{WORD_COUNT}], scratch;
static unsigned char *bytes = (unsigned char *)&scratch;
static u32 step_0(u32 x) {{ return x * 2654435761u + 1; }}
static u32 step_1(u32 x) {{ return x ^ x >> 7; }}
static u32 step_2(u32 x) {{ return x + words[1]; }}
static double bounded(double x) {{ return x > -1e9 && x < 1e9 ? x : 1.5; }}
static u64 bits(double x) {{ u64 r; __builtin_memcpy(&r, &x, sizeof r); return r ^ r >> 32; }}"""

_LOCALS = "u32 a = x, b = tick; u64 c = x * 0x9e3779b97f4a7c15u; double p = 0.25; float q = 3;"


def generate(seed: int, scale: float = 1) -> str:
    random = Random(seed)
    kinds = choose_kinds(random)
    lines = _declarations(random, kinds)
    callees: list[Callee] = []
    for _ in range(random.randint(1, 2)):
        lines += _function(random, kinds, callees)
    main, work_per_round = _main(random, kinds, callees)
    rounds = int(_WORK * scale / work_per_round)
    return "\n".join([f"#define ROUNDS {max(rounds, 64)}u", _PRELUDE, *lines, *main, ""])


def _declarations(random: Random, kinds: dict[str, Kind]) -> list[str]:
    lines = []
    for table in range(2):
        entries = ", ".join(f"{random.getrandbits(random.choice([2, 32]))}u" for _ in range(12))
        lines.append(f"static const u32 table_{table}[] = {{{entries}}};")
    for name, kind in kinds.items():
        # Volatile, so that only a run can tell the values.
        lines.append(f"static {kind.type} volatile pool_{name}[] = {{{', '.join(kind.pool)}}};")
        lines.append(f"{random.choice(['static ', ''])}{kind.type} global_{name};")
    fields = " ".join(f"{kinds[name].type} {name};" for name in random.sample(KINDS, len(KINDS)))
    return [*lines, f"struct settings {{ {fields} }};"]


def _function(random: Random, kinds: dict[str, Kind], callees: list[Callee]) -> list[str]:
    """Writes a function that may call those in `callees`, and adds it to them."""
    name = f"function_{len(callees)}"
    own = random.sample(KINDS, random.randint(1, 5))
    recursive = random.random() < 0.25
    body = Body(random, kinds, Expressions(random, own), list(callees), may_return=True)
    body.emit(_LOCALS)
    body.block(depth=1)
    if random.random() < 0.8:
        body.loop(depth=random.choice([2, 2, 3]))
    if recursive:
        body.emit("if (depth > 0)")
        body.call(Callee(name, own, recursive, work=0), "depth - 1")
    body.block(depth=0)
    body.emit(f"return {RESULT};")
    levels = 1 + recursive * int(kinds["trips"].pool[0])
    callees.append(Callee(name, own, recursive, body.work * levels))

    parameters = ["struct settings *s", "u32 *alias", "u32 tick", "u64 x"]
    parameters += [f"{kinds[kind].type} {kind}" for kind in own] + ["int depth"] * recursive
    prefix = random.choice(["", "static ", "__attribute__((noinline)) static "])
    return ["", f"{prefix}u64 {name}({', '.join(parameters)}) {{", *body.lines, "}"]


def _main(random: Random, kinds: dict[str, Kind], callees: list[Callee]) -> tuple[list[str], float]:
    body = Body(random, kinds, Expressions(random, list(KINDS)), [], may_return=False)
    body.emit(random.choice(["", "static "]) + "struct settings settings;")
    body.emit("struct settings *s = &settings;")
    body.emit("u32 *alias = &scratch, tick = 0;")
    body.emit(f"u64 x = {random.getrandbits(32)}u;")
    body.emit(_LOCALS)
    for name, kind in kinds.items():
        body.emit(f"{kind.type} {name} = s->{name} = global_{name} = pool_{name}[0];")
    body.emit(f"for (u32 i = 0; i < {WORD_COUNT}; i++) words[i] = step_0(i + a);")

    set_up = body.work
    # With several phases, the hot loop is an inner one that ends and is entered again.
    phases = random.choice([1, 2, 5])
    body.emit(f"for (u32 phase = 1; phase <= {phases}; phase++) {{")
    body.emit(f"for (; tick < ROUNDS / {phases} * phase; tick++) {{")
    for _ in range(random.randint(2, 4)):
        body.change_setting()
    if random.random() < 0.7:
        body.aim_alias()
    body.block(depth=random.choice([1, 1, 2]))
    for callee in callees:
        body.call(callee)
    if random.random() < 0.5:
        body.emit(f"if (tick == ROUNDS / 32 * 31) {random.choice(['goto done', 'break'])};")
    body.emit("}")
    work_per_round = body.work - set_up
    body.emit(f'printf("%u %llu\\n", tick, {RESULT});')
    body.emit("}")
    body.emit("done:")
    body.emit(f"for (u32 i = 0; i < {WORD_COUNT}; i++) c = c * 31 + words[i];")
    body.emit(f'printf("%u %u %llu\\n", tick, scratch, {RESULT});')
    return ["", "int main(void) {", *body.lines, "}"], work_per_round

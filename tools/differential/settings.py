"""The values that steer a generated program, and where it keeps them.

Every value of a kind is safe wherever that kind is used, so a setting can change at any moment.
"""

from dataclasses import dataclass
from random import Random

MAX_TRIPS = 6
POOL_SIZE = 3
# 1 to MAX_TRIPS is valid for each of these, as the whole value or as its lowest byte.
INTEGER_KINDS = ("trips", "divisor", "shift", "size", "mode")
KINDS = (*INTEGER_KINDS, "gain", "step", "table")

_INTEGER_TYPES = ("unsigned char", "unsigned short", "int", "u32", "u64")
_VALUES = {
    "divisor": ["1", "2", "3", "7", "10", "16", "255"],
    "shift": ["0", "1", "3", "8", "13", "31"],
    "size": ["0", "1", "2", "3", "4", "8", "12", "16"],
    "mode": ["0", "1", "2", "3", "4", "-1"],
    "gain": ["0.0", "-0.0", "1.0", "-1.0", "2.0", "0.5", "3.0", "0.1", "1e300"],
    "step": ["step_0", "step_1", "step_2"],
    "table": ["table_0", "table_1", "table_0 + 3", "words"],
}
_WIDE_DIVISORS = ["65536", "65537", "1000003", "2147483647"]


@dataclass(frozen=True)
class Kind:
    type: str
    # The first value is the usual one.
    pool: list[str]


def choose_kinds(random: Random) -> dict[str, Kind]:
    types = {name: random.choice(_INTEGER_TYPES) for name in INTEGER_KINDS}
    types |= {"gain": random.choice(["float", "double"]), "step": "Step", "table": "Table"}
    values = dict(_VALUES)
    if not types["divisor"].startswith("unsigned"):
        values["divisor"] = [*values["divisor"], *_WIDE_DIVISORS]
    if types["gain"] == "float":
        values["gain"] = [value for value in values["gain"] if value != "1e300"]
    pools = {name: random.sample(choices, POOL_SIZE) for name, choices in values.items()}
    # Loops get hot only if they usually repeat.
    usual = random.randint(2, MAX_TRIPS)
    others = random.sample([n for n in range(MAX_TRIPS + 1) if n != usual], POOL_SIZE - 1)
    pools["trips"] = [str(trips) for trips in (usual, *others)]
    return {name: Kind(types[name], pools[name]) for name in KINDS}

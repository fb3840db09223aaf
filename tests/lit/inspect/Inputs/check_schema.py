"""Checks that a JSON report has just the fields, and the types, that a page's table gives."""

import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path

_TYPES = {"string": (str,), "integer": (int,), "number": (int, float), "boolean": (bool,)}
_ROW = re.compile(r"^\| (`.*?`) \| (string|integer|number|boolean)(, optional)? \|", re.MULTILINE)


def leaves(path: str, value: object) -> Iterator[tuple[str, object]]:
    if isinstance(value, dict):
        for key, member in value.items():
            yield from leaves(f"{path}.{key}".lstrip("."), member)
    elif isinstance(value, list):
        for element in value:
            yield from leaves(f"{path}[]", element)
    else:
        yield path, value


def main(report: str, page: str) -> None:
    types, required, parent = {}, set(), ""
    for names, kind, optional in _ROW.findall(Path(page).read_text(encoding="utf-8")):
        for name in re.findall(r"`(.*?)`", names):
            # A name that starts with a dot stands beside the last one that was given in full.
            path = parent + name if name.startswith(".") else name
            if not name.startswith("."):
                parent = name.rpartition(".")[0]
            types[path] = _TYPES[kind]
            required |= set() if optional else {path}
    found = list(leaves("", json.loads(Path(report).read_text(encoding="utf-8"))))
    faults = {
        f"{path} is {value!r}" for path, value in found if type(value) not in types.get(path, ())
    }
    faults |= {f"{path} is missing" for path in required - {path for path, _ in found}}
    if faults:
        sys.exit("\n".join(sorted(faults)))


if __name__ == "__main__":
    main(*sys.argv[1:])

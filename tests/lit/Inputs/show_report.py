"""Prints a JSON report's bindings and the named functions, in that order, for FileCheck."""

import json
import sys
from pathlib import Path
from typing import Any


def show_version(version: dict[str, Any]) -> None:
    place = f"loop {version['loop']}" if version["loop"] else "entry"
    origin = "cached" if version["cached"] else "compiled"
    print(f"  {place}, {origin}, {version['misses']} misses")
    for variant in version["variants"]:
        assumptions = (f"{each['name']} = {each['value']}" for each in variant["assumptions"])
        print(f"    variant {', '.join(assumptions)}: {variant['hits']} hits")
    for callee in sorted(version["inlined"]):
        print(f"    inlined {callee}")
    for remark in version["remarks"]:
        print(f"    remark: {remark}")


def main(path: str, *names: str) -> None:
    report = json.loads(Path(path).read_text(encoding="utf-8"))
    for binding in report["bindings"]:
        print(f"bound {binding['function']} to {binding['version']}")
    functions = {function["name"]: function for function in report["functions"]}
    for name in names:
        function = functions[name]
        if "failure" in function:
            sys.exit(f"optimizing {name} failed: {function['failure']}")
        print(f"{name}: {function['tier']}")
        for version in function["versions"]:
            show_version(version)


if __name__ == "__main__":
    main(*sys.argv[1:])

"""The command line that the benchmarks share."""

import argparse
import json
from collections.abc import Callable
from typing import Any


def report(measure: Callable[..., dict[str, Any]], about: str | None, **sizes: int) -> None:
    """Runs `measure`, with a flag for each of its sizes, and prints what it gives."""
    parser = argparse.ArgumentParser(description=about)
    for name, default in sizes.items():
        parser.add_argument(f"--{name}", type=int, default=default, help=f"default: {default}")
    parser.add_argument("--json", action="store_true")
    args = vars(parser.parse_args())
    as_json = args.pop("json")
    if min(args.values(), default=1) < 1:
        parser.error("sizes must be 1 or more")
    figures = measure(**args)
    print(json.dumps(figures) if as_json else "\n".join(_lines(figures)))


def _lines(figures: dict[str, Any], indent: str = "") -> list[str]:
    lines = []
    for name, value in figures.items():
        if isinstance(value, dict):
            lines += [indent + name, *_lines(value, indent + "  ")]
        else:
            shown = f"{value:,}" if isinstance(value, int | float) else value
            lines.append(f"{indent + name:<56}{shown:>12}")
    return lines

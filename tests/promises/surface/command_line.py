"""Commands, their flags and arguments, and the variables that stand in for flags."""

import argparse
import os
import re
from unittest import mock

from tests.promises.releases import ROOT
from turnlog.monitoring import ServiceSettings
from turnlog_cli.parsers import COMMANDS, configure


def surface():
    parsers = {name: argparse.ArgumentParser() for name in COMMANDS}
    with mock.patch.object(os.environ, "get", wraps=os.environ.get) as lookup:
        for name, parser in parsers.items():
            configure(parser, name)
    variables = {call.args[0] for call in lookup.call_args_list}
    variables |= {f"TURNLOG_{name.upper()}" for name in ServiceSettings.model_fields}
    for path in ROOT.glob("services/turnlog_cli/**/*.py"):
        variables |= set(re.findall(r"\bTURNLOG_[A-Z_]*[A-Z]\b", path.read_text("utf-8")))
    yield "variables", {"has": sorted(name for name in variables if name.startswith("TURNLOG_"))}
    for name, parser in parsers.items():
        yield from _command(f"$ turnlog {name}", parser)


def _command(subject, parser):
    flags = [action for action in parser._actions if action.option_strings]
    words = [action for action in parser._actions if not action.option_strings]
    needs = [action.option_strings[0] for action in flags if action.required]
    for place, action in enumerate(words, 1):
        if isinstance(action, argparse._SubParsersAction):
            for name, inner in action.choices.items():
                yield from _command(f"{subject} {name}", inner)
        else:
            many = action.nargs in ("*", "+")
            aspects = {"has": ["many"] * many, **_choices(action)}
            yield f"{subject} (argument {place})", aspects
        if action.nargs not in ("?", "*") and action.required:
            needs.append(f"argument {place}")
    for action in flags:
        if aspects := _choices(action):
            yield f"{subject} {action.option_strings[0]}", aspects
    takes = [form for action in flags for form in _forms(action)]
    yield subject, {"takes": sorted(takes), "needs": needs}


def _forms(action):
    """Each way to write a flag: alone, with a value, with several, or again and again."""
    endings = {0: [""], "?": ["", " X"], "*": ["", " X", " X X"], "+": [" X", " X X"]}
    repeats = [" (again)"] * isinstance(action, argparse._AppendAction)
    for flag in set(action.option_strings) - {"-h", "--help"}:
        yield from (flag + ending for ending in (*endings.get(action.nargs, [" X"]), *repeats))


def _choices(action):
    if action.choices is None:
        return {"limits": []} if not action.option_strings else {}
    return {"values": list(action.choices), "limits": ["choices"]}

"""Runs commands in this process, and notes the shape of what they print."""

import json
import os
import shlex
from contextlib import chdir, redirect_stderr, redirect_stdout
from io import StringIO
from unittest import mock

from turnlog_cli import main

_KINDS = {
    dict: "object",
    list: "array",
    str: "string",
    int: "number",
    float: "number",
    bool: "boolean",
    type(None): "null",
}


def shape(subject, values):
    """The kinds of value at each path. Objects with a `type`, such as events, are kept apart."""
    kinds = {}

    def walk(path, value):
        kinds.setdefault(path, set()).add(_KINDS[type(value)])
        if isinstance(value, list):
            for each in value:
                walk(f"{path}[]", each)
        elif isinstance(value, dict):
            tag = f"<{value['type']}>" if "type" in value else ""
            for name, each in value.items():
                walk(f"{path}{tag}.{name}", each)

    for value in values:
        walk("line", value)
    return {f"{subject}: {path}": {"gives": sorted(found)} for path, found in kinds.items()}


class Terminal:
    def __init__(self, stack):
        self.stack = stack
        self.shapes = {}

    def run(self, line):
        """Gives the exit code and the output. Files are in the stack's folder."""
        with (
            mock.patch.dict(os.environ, self.stack.env, clear=True),
            chdir(self.stack.folder),
            redirect_stdout(StringIO()) as output,
            redirect_stderr(StringIO()) as self.errors,
        ):
            return main(shlex.split(line)), output.getvalue()

    def ask(self, line):
        """The one value that a command prints, or None if it fails."""
        code, output = self.run(f"{line} --json")
        return None if code else json.loads(output)

    def pin(self, command, case="", words="", exits=0):
        """Runs `turnlog COMMAND WORDS --json`, and gives its last line. `case` names the pin."""
        code, output = self.run(f"{command} {words} --json")
        assert (code, bool(output)) == (exits, True), (command, words, self.errors.getvalue())
        values = [json.loads(line) for line in output.splitlines()]
        for value in values:
            if isinstance(value, dict):  # Set only if the client had to send again.
                value.pop("duplicate", None)
        self.shapes |= shape(f"$ turnlog {command} --json {case}".strip(), values)
        return values[-1]

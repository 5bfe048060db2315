from argparse import Action, ArgumentParser, Namespace
from typing import Any

import shtab

from turnlog.match import registered_names
from turnlog_cli.parsers import overview


class _Parser(ArgumentParser):
    """Offers the installed games, files or folders wherever one is asked for."""

    def add_argument(self, *names: Any, **options: Any) -> Action:
        action = super().add_argument(*names, **options)
        kind = str(action.metavar or action.dest).upper()
        if kind in ("GAME", "GAME[/ID]"):
            action.choices = registered_names()
        elif kind.startswith(("FILE", "KEY", "DIR")):
            vars(action)["complete"] = shtab.DIR if kind == "DIR" else shtab.FILE
        return action

    def add_argument_group(self, *given: Any, **options: Any) -> Any:
        group: Any = super().add_argument_group(*given, **options)
        group.add_argument = self.add_argument
        return group


def run(args: Namespace) -> None:
    print(shtab.complete(overview(_Parser, flags=True), args.shell))

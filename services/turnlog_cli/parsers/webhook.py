"""The flags of `turnlog webhook`."""

from argparse import ArgumentParser

from turnlog_cli.parsers.common import (
    add_actions,
    add_examples,
    add_json,
    add_repeated,
    add_settings,
)

_ACTIONS = {
    "add": "register a receiver, and print its secret",
    "list": "list the webhooks, with their lag and last error",
    "remove": "remove a webhook, and drop what waits for it",
    "test": "send a signed test message now; success ends a back-off",
}
_EVENTS = "match_ended (the default), tournament_ended, turn, deadline_near"


def webhook(parser: ArgumentParser) -> None:
    actions = add_actions(parser, dest="action")
    for name, summary in _ACTIONS.items():
        action = actions.add_parser(name, help=summary, description=summary)
        if name == "add":
            action.add_argument("url", metavar="URL", help="where to POST")
            add_repeated(action, "--on", "EVENT,...", _EVENTS)
        elif name != "list":
            action.add_argument("id", metavar="ID", help="as `webhook list` shows it")
        add_json(action)
        add_settings(action, "redis_url", "data")
    add_examples(
        parser,
        "turnlog webhook add https://club.example/hook --on match_ended,turn",
        "turnlog webhook list",
    )

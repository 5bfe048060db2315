"""The commands that set things up: the signing key and the shell's completion."""

from argparse import ArgumentParser

from turnlog_cli.parsers.common import add_actions, add_examples, add_json, add_settings

_KEY_ACTIONS = {
    "new": "make the server's signing key, or with FILE a player's, unless there is one",
    "show": "print the public key, for `turnlog verify --key`",
    "rotate": "replace the signing key; running workers change over by themselves",
}


def key(parser: ArgumentParser) -> None:
    actions = add_actions(parser, dest="action")
    for name, summary in _KEY_ACTIONS.items():
        action = actions.add_parser(name, help=summary, description=summary)
        if name == "show":
            action.add_argument("--all", action="store_true", help="also the retired keys")
        if name != "rotate":
            action.add_argument(
                "file", metavar="FILE", nargs="?", help="a player's key, for --sign"
            )
        add_json(action)
        add_settings(action, "data", "key_file")
        add_examples(action, f"turnlog key {name}")
    add_examples(
        parser,
        "turnlog key new",
        "turnlog key show --all > server.pub",
        "turnlog key new ann.key > ann.pub",
    )


def completion(parser: ArgumentParser) -> None:
    parser.add_argument("shell", choices=("bash", "zsh", "tcsh"))
    add_examples(parser, "turnlog completion bash > ~/.turnlog.bash    (source it in ~/.bashrc)")

from argparse import ArgumentParser, Namespace

from turnlog_cli.options import add_examples, add_json, add_settings, settings_from

_ACTIONS = {
    "new": "make the signing key, unless there is one",
    "show": "print the public key, for `turnlog verify --key`",
    "rotate": "replace the signing key; running workers change over by themselves",
}


def configure(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", metavar="ACTION", required=True)
    for name, summary in _ACTIONS.items():
        action = actions.add_parser(name, help=summary, description=summary)
        if name == "show":
            action.add_argument("--all", action="store_true", help="also the retired keys")
        add_json(action)
        add_settings(action, "data", "key_file")
        add_examples(action, f"turnlog key {name}")
    add_examples(parser, "turnlog key new", "turnlog key show --all > server.pub")


def run(args: Namespace) -> None:
    from turnlog.log import Signer, retired_keys, rotate
    from turnlog.protocol import TurnlogError, Unreadable
    from turnlog_cli.terminal import make_folder, say, say_json, warn

    path = settings_from(args).key_path
    if args.action == "new":
        make_folder(path.parent, 0o700)
        if path.is_dir():
            raise Unreadable(f"{path} is a folder. Name a file for the signing key.")
        try:
            Signer().save(path)
        except FileExistsError:
            raise TurnlogError(f"There is a signing key at {path} already; it is kept.") from None
        warn(f"Made the signing key {path}. Keep it secret; publish this public key:")
    elif args.action == "rotate":
        rotate(path)
        warn("Old seals stay good under the keys of `turnlog key show --all`. The new public key:")
    key = Signer.load(path).public_key
    facts: dict[str, object] = {"public_key": key, "key_file": str(path)}
    retired = []
    if getattr(args, "all", False):
        facts["retired"] = retired = [each for each in retired_keys(path) if each != key]
    if args.json:
        say_json(facts)
    else:
        say("\n".join([key, *retired]))

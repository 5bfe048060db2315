from argparse import Namespace
from pathlib import Path

from turnlog.log import Signer, retired_keys, rotate
from turnlog.protocol import TurnlogError, Unreadable
from turnlog_cli.adapters.settings import player_key, settings_from
from turnlog_cli.adapters.terminal import make_folder, say, say_json, warn


def run(args: Namespace) -> None:
    own = getattr(args, "file", None)
    path = settings_from(args).key_path if own is None else Path(own)
    if args.action == "new":
        if own and own.endswith(".pub"):
            raise Unreadable("That file gets the secret key. Try `key new NAME.key > NAME.pub`.")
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
    key = (Signer.load(path) if own is None else player_key(own)).public_key
    facts: dict[str, object] = {"public_key": key, "key_file": str(path)}
    retired = []
    if getattr(args, "all", False):
        facts["retired"] = retired = [each for each in retired_keys(path) if each != key]
    if args.json:
        say_json(facts)
    else:
        say("\n".join([key, *retired]))

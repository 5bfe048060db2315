"""Every command's flags and help, apart from its work, so that `--help` loads nothing heavy."""

import re
from argparse import ArgumentParser, Namespace, RawDescriptionHelpFormatter
from importlib import import_module

# Name -> (the function here that adds its flags, summary). The module of that function's name
# in `commands` runs it, unless the function sets another `run`.
COMMANDS = {
    "demo": ("services.demo", "play every game and a small season, then audit them"),
    "up": ("services.up", "run Redis and all services"),
    "play": ("matches.play", "play in the terminal, against a bot or a person"),
    "send": ("matches.send", "send one command to a match"),
    "abort": ("matches.abort", "abort all open matches of one player"),
    "show": ("matches.show", "show a match as it stands"),
    "list": ("matches.list_", "list matches, the newest first"),
    "watch": ("matches.watch", "follow a match, or all matches of a game"),
    "export": ("matches.export", "write a match's log"),
    "results": ("history.results", "list results, by player, tournament, label or date"),
    "leaderboard": ("history.leaderboard", "show a game's best players, by rating"),
    "player": ("history.player", "show a player's record, head to head, or rating over time"),
    "replay": ("logs.replay", "step through a log or a match"),
    "verify": ("logs.verify", "check exported logs, offline"),
    "ratings": ("history.ratings", "recompute ratings from exports and bundles, offline"),
    "arena": ("arena.arena", "set bots against each other, and measure which is stronger"),
    "tournament": ("tournament.tournament", "run a tournament, or audit one"),
    "key": ("setup.key", "make or rotate the signing key, or print the public key"),
    "worker": ("services.worker", "run one game's worker"),
    "chat": ("services.chat", "play in Discord, Telegram or a console chat"),
    "bots": ("services.bots", "play every seat named bot:NAME"),
    "gateway": ("services.gateway", "serve HTTP, event streams and the web page"),
    "invite": ("members.invite", "make, list and revoke invitations to sign up"),
    "member": ("members.member", "list, rename, forget and ban members"),
    "history": ("history.history", "keep results and ratings in SQL, or make them again"),
    "token": ("members.token", "make, list and revoke the gateway's tokens"),
    "webhook": ("webhook.webhook", "add, list, test and remove webhooks"),
    "status": ("upkeep.status", "show workers, leases, lag, dead letters and memory"),
    "import": ("logs.import_", "load finished matches from files"),
    "archive": ("upkeep.archive", "move ended matches from Redis to files"),
    "backup": ("upkeep.backup", "copy everything to one file, during play"),
    "restore": ("upkeep.restore", "load a backup into an empty Redis"),
    "rebuild": ("upkeep.rebuild", "remake views, lists and results from the logs"),
    "completion": ("setup.completion", "print a script for a shell's Tab completion"),
}

_START_HERE = """start here:
  turnlog demo               see it all work
  turnlog play lost_cities   play against a bot
  turnlog COMMAND --help     a command's flags and examples"""


def overview(kind: type[ArgumentParser] = ArgumentParser, *, flags: bool = False) -> ArgumentParser:
    """The parser that lists the commands; with `flags`, all that each of them takes."""
    parser = kind(
        prog="turnlog",
        description="A referee for board games that other software talks to by messages.",
        epilog=_START_HERE,
        formatter_class=RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="store_true", help="print the version and exit")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name, (_, summary) in COMMANDS.items():
        command = commands.add_parser(name, help=summary)
        if flags:
            configure(command, name)
    return parser


def configure(parser: ArgumentParser, name: str) -> None:
    module, function = COMMANDS[name][0].split(".")
    parser.set_defaults(run=f"{function}:run")
    getattr(import_module(f"{__name__}.{module}"), function)(parser)


def parse(name: str, words: list[str]) -> Namespace:
    """Its `run` names what to call, as `MODULE:FUNCTION` under `commands`."""
    parser = ArgumentParser(prog=f"turnlog {name}", description=COMMANDS[name][1])
    configure(parser, name)
    if parser.get_default("has_actions"):
        return parser.parse_args(words)
    # A move may start with a square such as -1,0. Behind a space, argparse takes it for no flag.
    masked = {f" {word}": word for word in words if name == "send" and re.match(r"-\d", word)}
    # Intermixed: flags may stand between a command's words, as in `send A/B --as ann take 1`.
    args = parser.parse_intermixed_args([f" {w}" if f" {w}" in masked else w for w in words])
    for key, value in vars(args).items():
        many = isinstance(value, list)
        setattr(args, key, [masked.get(v, v) for v in value] if many else masked.get(value, value))
    return args

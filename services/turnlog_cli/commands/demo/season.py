"""The demo's second part: a signed league with a final, its ratings, its archive and its audit."""

import asyncio
import time

from turnlog import Game, Replay, counted, listed, upkeep
from turnlog.history import History, RatedPlayer
from turnlog.runtime import write_file
from turnlog.tournament_messages import TOURNAMENTS, Create, Entry, Settings, Start, tournament_in
from turnlog_cli.adapters import history_sheets
from turnlog_cli.adapters.terminal import heading, say
from turnlog_cli.commands.demo.players import LEVELS, nearest_bot
from turnlog_cli.commands.demo.stage import SECONDS, Stage, expect, quote, tell
from turnlog_cli.domain.season import Season
from turnlog_cli.naming import handlers
from turnlog_tournaments import HANDLER, Bundle, audit
from turnlog_tournaments.conductor.export import export
from turnlog_tournaments.text import sheets

_ID = "season"
_BUNDLE = "tournament.jsonl"


async def show_season(stage: Stage, game: Game) -> list[RatedPlayer]:
    """Gives the server's leaderboard."""
    heading("A club's season")
    players = listed(f"{name} ({nearest_bot(game, level)})" for name, level in LEVELS.items())
    tell(
        f"Four programs sign their moves in a league of {game.title}: {players}. "
        "The top two then play a final, the best of three, which decides first place."
    )
    await stage.players.play(game, _league(stage, game))
    bundle = await export(stage.operator, _ID)
    write_file(stage.logs / _BUNDLE, bundle.dump())
    tournament = tournament_in(Replay(bundle.tournament, HANDLER).view())
    details = "player", "byes", "note", *(tournament.settings.tie_breaks or ())
    quote(sheets.standings(tournament).without(*details).text().split("\n"))
    final = sheets.pairings(tournament, tournament.bracket).without("round", "table", "match")
    quote(["", *(f"The final, {pair}: {result}" for pair, result in final.rows)])

    tell("\nHistory has rated each match:")
    leaders = await _leaderboard(stage, game, bundle)
    header, *rows = history_sheets.leaderboards({game.name: leaders}, full=False)
    quote(sheets.Sheet(header, rows).text().split("\n"))

    moved = await upkeep.archive(
        stage.operator.bus, handlers([game.name, TOURNAMENTS]), stage.archive
    )
    expect(not moved.problems, f"it could not archive: {listed(moved.problems)}")
    say(f"\nThen {counted(moved.matches, 'ended log')} are archived: moved from Redis into files.")
    return leaders


async def _league(stage: Stage, game: Game) -> None:
    settings = Settings(
        game.name,
        format="league",
        ends=int(time.time() + SECONDS) * 1000,
        cut=2,
        best_of_final=3,
        signed=True,
        options={"rounds": 1} if game.name == "lost_cities" else {},
        auto_close=True,
    )
    entrants = [Entry(player, key=key) for player, key in stage.players.keys.items()]
    for action in (Create(settings, entrants), Start()):
        (await stage.operator.send(TOURNAMENTS, _ID, action)).unwrap()
    await stage.ending(TOURNAMENTS, _ID)


async def _leaderboard(stage: Stage, game: Game, bundle: Bundle) -> list[RatedPlayer]:
    async with History(stage.operator, timeout=SECONDS) as history:
        while len((await history.results(tournament=_ID)).results) < len(bundle.matches):
            await asyncio.sleep(0.1)
        return (await history.leaderboard(game.name)).players


def show_audit(stage: Stage, game: Game, leaders: list[RatedPlayer]) -> None:
    """Needs files alone."""
    heading("An audit, with every server stopped")
    players = {player: [key] for player, key in stage.players.keys.items()}
    bundle = Bundle.parse((stage.logs / _BUNDLE).read_bytes())
    found = audit(bundle, [stage.server_key], players=players)
    quote(found.describe())
    expect(found.ok, "its own season failed the audit")
    season = Season([stage.server_key])
    for path in sorted(stage.archive.rglob("*.jsonl")):
        season.add(path.name, path.read_bytes())
    same = not season.problems and season.leaderboards().get(game.name) == leaders
    expect(same, "the archive gives other ratings than the server")
    tell("The ratings, worked out again from the archive, equal the server's to the last digit.")

"""How often one of a game's bots beats another, two at the table.

Each deal is played twice, with the seats swapped. A draw is not a win.
"""

import argparse
import json
from collections.abc import Mapping
from statistics import mean
from typing import Any

from turnlog import Game, LocalReferee, Refusal, game_names, load_game


def measure(
    game: Game,
    matches: int,
    bot: str = "sensible",
    against: str = "random",
    options: Mapping[str, Any] | None = None,
    seed: int = 0,
) -> dict[str, Any]:
    """`matches` is rounded up to an even number."""
    deals = (matches + 1) // 2
    by_seat, own_scores, other_scores = [], [], []
    for seat, players in enumerate((["bot", "other"], ["other", "bot"])):
        tally = {"wins": 0, "draws": 0, "losses": 0}
        for deal in range(deals):
            referee = LocalReferee(game, seed=f"{seed}-{deal}")
            create = {"type": "create", "players": players, "options": options or {}}
            referee.send("m", create).unwrap()
            view = referee.play_out("m", {"bot": bot, "other": against})
            outcome = {("bot",): "wins", ("other",): "losses"}.get(tuple(view.winners), "draws")
            tally[outcome] += 1
            own_scores.append(view.scores[seat])
            other_scores.append(view.scores[1 - seat])
        by_seat.append(tally)
    totals = {outcome: sum(tally[outcome] for tally in by_seat) for outcome in by_seat[0]}
    return {
        "game": game.name,
        "bot": bot,
        "against": against,
        "matches": 2 * deals,
        **totals,
        "win_rate": totals["wins"] / (2 * deals),
        "mean_score": round(mean(own_scores), 1),
        "mean_score_against": round(mean(other_scores), 1),
        "by_seat": by_seat,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", metavar="GAME", help="default: all with both bots")
    parser.add_argument("--matches", type=int, default=100)
    parser.add_argument("--bot", default="sensible")
    parser.add_argument("--against", default="random")
    parser.add_argument("--options", type=json.loads, default={}, help="the game's, as JSON")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--json", action="store_true")
    args = parser.parse_args()
    if args.matches < 1:
        parser.error("--matches must be at least 1")
    try:
        games = [load_game(name) for name in args.games or game_names()]
        able = [game for game in games if {args.bot, args.against} <= game.bots.keys()]
        if not able or (args.games and able != games):
            have = "; ".join(f"{game.name} has {', '.join(game.bots)}" for game in games)
            parser.error(f"cannot pair {args.bot} with {args.against}: {have}")
        results = [
            measure(game, args.matches, args.bot, args.against, args.options, args.seed)
            for game in able
        ]
    except Refusal as refusal:
        parser.error(refusal.message)
    line = (
        "{game}: {bot} beat {against} in {wins} of {matches} matches ({win_rate:.0%}) and drew "
        "{draws}; mean score {mean_score} to {mean_score_against}"
    )
    print(json.dumps(results) if args.json else "\n".join(line.format(**r) for r in results))


if __name__ == "__main__":
    main()

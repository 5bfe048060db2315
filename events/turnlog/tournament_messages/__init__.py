"""A tournament's messages. They travel in a match's envelope, with `tournaments` for the game
and the tournament's id (at most `MAX_ID` characters) for `match_id`.

    await client.send(TOURNAMENTS, "cup", Create(Settings(game=name)))
    await client.send(TOURNAMENTS, "cup", SignUp(name="Ann"), player="irc:ann")
    await client.send(TOURNAMENTS, "cup", Start())
    tournament = tournament_in(await client.public_view(TOURNAMENTS, "cup"))

A player may send `PLAYER_ACTIONS` (`sign_up`, and `withdraw` for themselves), `view` and `help`.
All else is the operator's, and gets `forbidden` from a player. `include: ["text"]` gives the
events as sentences and the standings and current round as the board; `legal` lists what the
player may send now. Nothing in a tournament's view or log is private.

The view's `status` is `lobby` until `start`, then `playing`, then `finished` or `aborted`. Its
`players` are the entrants' player ids, `scores` their points, and `table` is a `Tournament`,
also in the lobby.

Each match is an ordinary match of `Settings.game`, called `t.<id>.<round>.<table>.<attempt>`. It
has the tournament's labels, and `tournament`, `round`, `table` and `tournament_commitment`.
Unless `check_in` is null, each of its players must `join` it in time.
"""

from turnlog.protocol import TOURNAMENTS
from turnlog.tournament_messages.commands import *
from turnlog.tournament_messages.events import *
from turnlog.tournament_messages.settings import *
from turnlog.tournament_messages.view import *

__all__ = [
    "ACTIONS",
    "EVENTS",
    "MAX_ENTRANTS",
    "MAX_ID",
    "PLAYER_ACTIONS",
    "PRESETS",
    "TOURNAMENTS",
    "Abort",
    "AddTime",
    "Attempt",
    "CheckCut",
    "Close",
    "Create",
    "CutKept",
    "CutMade",
    "CutQuestioned",
    "DrawnSeries",
    "EndCalled",
    "Enter",
    "Entered",
    "Entrant",
    "Entry",
    "Forfeit",
    "GameDecided",
    "GroupsDrawn",
    "KeyReplaced",
    "LotsDrawn",
    "MatchCalledOff",
    "MatchOrdered",
    "MatchReported",
    "NextRound",
    "Outcome",
    "Pair",
    "Pause",
    "PlayerForfeited",
    "Points",
    "Recut",
    "Rekey",
    "Rematch",
    "Report",
    "Reseat",
    "Result",
    "Resume",
    "Round",
    "RoundCalled",
    "RoundFinished",
    "RoundPaired",
    "Ruling",
    "RulingMade",
    "SeriesReopened",
    "SetResult",
    "Settings",
    "SignUp",
    "Stage",
    "Standing",
    "StandingsSettled",
    "Start",
    "Table",
    "TableDecided",
    "TableSeated",
    "TieBreak",
    "TimeCalled",
    "Tournament",
    "TournamentCreated",
    "Unfinished",
    "Withdraw",
    "Withdrew",
    "format_in_words",
    "tournament_in",
]

"""Remakes tournament.jsonl and tournament.pub: `python seeds/tournament.py`.

The bots of tournament-roster.csv play three Swiss rounds and a final, with one ruling. Only the
seals and the public key differ from run to run.
"""

from itertools import count
from pathlib import Path

from turnlog import LocalReferee
from turnlog import tournament_messages as messages
from turnlog.log import Signer
from turnlog_tournaments import HANDLER, Bundle
from turnlog_tournaments.domain import pairing
from turnlog_tournaments.domain.orders import creation, orders, outcome_of
from turnlog_tournaments.files.roster import read_roster

HERE = Path(__file__).resolve().parent
NEW_YEAR_MS, MOVE_MS = 1_767_225_600_000, 4000
ID = "new-year"
SETTINGS = messages.Settings(
    "lost_cities", "New Year Cup", cut=2, options={"rounds": 1}, open=False, auto_close=True
)


def write_tournament(folder: Path) -> None:
    signer, clock = Signer(), count(NEW_YEAR_MS, MOVE_MS).__next__
    organiser = LocalReferee(HANDLER, seed="seeds", signer=signer, now=clock)
    hall = LocalReferee(SETTINGS.game, seed="seeds", signer=signer, now=clock)
    entrants = read_roster((HERE / "tournament-roster.csv").read_bytes()).entrants
    organiser.send(ID, messages.Create(SETTINGS, entrants)).unwrap()
    organiser.send(ID, messages.Start()).unwrap()
    logs = []
    while (now := messages.tournament_in(view := organiser.view(ID))).waiting_for:
        if now.waiting_for == "pairing":
            field = pairing.field_of(now)
            tables = field.by_seed(pairing.best(field)) if pairing.swiss_is_next(now) else []
            organiser.send(ID, messages.Pair(len(now.rounds) + 1, tables)).unwrap()
        for order in orders(now):
            match_id, players = order.attempt.match_id, order.attempt.players
            if order.attempt.outcome is None:
                hall.send(match_id, creation(view, now.settings, order)).unwrap()
                for player in players:
                    hall.send(match_id, {"type": "join"}, player=player).unwrap()
                hall.play_out(match_id, {player: player.split(":")[1] for player in players})
                logs.append(log := hall.export(match_id))
                outcome = outcome_of(log.records[-1])
                assert outcome is not None
                organiser.send(ID, messages.Report([outcome])).unwrap()
                if len(logs) == 1:
                    organiser.send(ID, messages.Rematch(match_id, "to show a ruling")).unwrap()
    (folder / "tournament.jsonl").write_bytes(Bundle(organiser.export(ID), logs).dump())
    (folder / "tournament.pub").write_text(f"{signer.public_key}\n")


if __name__ == "__main__":
    write_tournament(HERE)
    print("Wrote tournament.jsonl and tournament.pub to seeds/")

"""Remakes the starter logs in this folder: `make seeds`.

Bots play them from a fixed seed, so only the seals and the public key differ from run to run. The
signing key lives as long as this script.
"""

from itertools import count
from pathlib import Path
from typing import Any

from turnlog import LocalReferee
from turnlog.log import Signer

HERE = Path(__file__).resolve().parent
NEW_YEAR_MS, MOVE_MS = 1_767_225_600_000, 4000

# (game, match id) -> (players, options)
MATCHES: dict[tuple[str, str], tuple[list[str], dict[str, Any]]] = {
    ("lost_cities", "classic"): (["ann", "bob"], {}),
    ("lost_cities", "six-colours"): (["ann", "bob"], {"rounds": 1, "sixth_colour": True}),
    ("carcassonne", "classic"): (["ann", "bob"], {"surveyors": "off"}),
    ("carcassonne", "surveyors"): (["ann", "bob", "cy"], {"surveyors": "original"}),
    ("carcassonne", "surveyors-2"): (["ann", "bob"], {"surveyors": "2"}),
    ("thebes", "classic"): (["ann", "bob"], {}),
    ("thebes", "four-players"): (["ann", "bob", "cy", "di"], {}),
}


def write_seeds(folder: Path) -> None:
    signer = Signer()
    for (game, match_id), (players, options) in MATCHES.items():
        clock = count(NEW_YEAR_MS, MOVE_MS).__next__
        referee = LocalReferee(game, seed=f"seeds:{game}", signer=signer, now=clock)
        referee.send(match_id, {"type": "create", "players": players, "options": options}).unwrap()
        referee.play_out(match_id, dict.fromkeys(players, "sensible"))
        (folder / f"{game}-{match_id}.jsonl").write_bytes(referee.export(match_id).dump())
    (folder / "matches.pub").write_text(f"{signer.public_key}\n")


if __name__ == "__main__":
    write_seeds(HERE)
    print(f"Wrote {len(MATCHES)} logs and matches.pub to seeds/")

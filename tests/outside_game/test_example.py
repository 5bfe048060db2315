import re

import pytest

from tests.support.shared import ROOT
from turnlog import LocalReferee, verify
from turnlog.conformance import check_game
from turnlog.match import MatchHandler
from turnlog.offline import foreign


@pytest.mark.parametrize(("seats", "hand_size"), [(2, 5), (3, 1), (4, 6)])
def test_the_example_passes_the_conformance_suite(scoop, seats, hand_size):
    check_game(scoop, seats, {"hand_size": hand_size})


def test_the_code_on_the_page_does_what_the_page_says(scoop, monkeypatch):
    page, names = (ROOT / "docs" / "adding-a-game.md").read_text("utf-8"), {"__name__": __name__}
    for code in re.findall(r"```python\n(.*?)```", page, re.DOTALL):
        exec(code, names)
    later = names["GAME"]

    old = LocalReferee(scoop, seed=1)
    old.send("m", {"type": "create", "players": ["ann", "bob"]}).unwrap()
    assert any(old.play_out("m", {"ann": "sensible", "bob": "sensible"}).scores)
    assert verify(old.export("m"), handler=MatchHandler(later)).ok

    monkeypatch.setattr(foreign, "game_names", lambda: ["scoop"])
    monkeypatch.setattr(foreign, "load_game", lambda name: later)
    notes = b'{"names": ["a", "b"], "scoop_cards": [5], "deck": %a}' % ([5, 1, 2, 3, 4, 6] * 4)
    assert foreign.read_foreign(notes).scores == [2, 0]

"""Display names in sentences, pictures and lists. Logs and views keep ids."""

from tests.services.gateway.support import bearer, issue, join_club, refusal, start, unique
from tests.support.stack import eventually
from turnlog.members import Club


async def shown(http, path):
    """All that is put into words or pictures."""
    scene, story = [(await http.get(f"{path}/{part}")).json() for part in ("scene", "story")]
    said = " ".join(sentence for beat in story["beats"] for sentence in beat["sentences"])
    return [said, scene["svg"], (await http.get(f"{path}/picture.svg")).text, scene["status"]]


async def test_a_match_is_told_by_names_and_follows_a_rename(http, client):
    ann, bob, gone = [await join_club(http, client) for _ in range(3)]
    match_id, path = await start(client, ann.player, seats=3, game="thebes")
    for member, kind in ((gone, "join"), (gone, "leave"), (bob, "join")):
        (await client.send("thebes", match_id, {"type": kind}, player=member.player)).unwrap()
    (await client.send("thebes", match_id, {"type": "join"}, player="plain")).unwrap()
    texts = await shown(http, path)
    assert f"{gone.name} leaves." in texts[0] and "plain joins." in texts[0]
    assert all(ann.name in text and "web:" not in text for text in texts)
    assert (await http.get(path)).json()["players"] == [ann.player, bob.player, "plain"]
    listed = (await http.get("/v1/matches", params={"player": ann.player})).json()["matches"]
    assert listed[0]["names"] == {ann.player: ann.name, bob.player: bob.name}

    png, directory = (await http.get(f"{path}/picture.png")).content, Club(client.bus).directory
    renamed = await directory.rename(ann.player, unique("A"))
    assert all(renamed in text and ann.name not in text for text in await shown(http, path))
    assert (await http.get(f"{path}/picture.png")).content != png
    await directory.drop(ann.player)
    assert all(renamed not in text for text in await shown(http, path))


async def test_names_are_looked_up_by_id_or_by_name(http, client):
    ann = await join_club(http, client)
    for asked in ({"player": [ann.player, "nobody"]}, {"name": ann.name.upper()}):
        assert (await http.get("/v1/names", params=asked)).json() == {ann.player: ann.name}
    assert (await http.get("/v1/names")).json() == {}


async def test_a_later_id_cannot_pass_for_a_name_at_one_table(http, client):
    ann = await join_club(http, client)
    _, path = await start(client, ann.player, ann.name)
    names = (await http.get(f"{path}/scene")).json()["names"]
    assert names == {ann.player: f"{ann.name} ({ann.player})"}


async def test_a_tournaments_matches_show_its_rosters_names(http, client):
    ann, bob, cup = await join_club(http, client), await join_club(http, client), unique("cup")
    create = {"type": "create", "settings": {"game": "lost_cities", "check_in": None}}
    (await client.send("tournaments", cup, create)).unwrap()

    def send(member, **command):
        body = {"command": command}
        return http.post(f"/v1/tournaments/{cup}/commands", json=body, headers=bearer(member))

    assert refusal(await send(bob, type="sign_up", name=ann.name.upper())) == (409, "name_taken")
    assert (await send(bob, type="sign_up", name="Robert Roe")).is_success
    assert (await send(ann, type="sign_up")).is_success
    assert (await send(await issue(client), type="start")).is_success

    async def listed():
        return (await http.get("/v1/matches", params={"player": bob.player})).json()["matches"]

    (match,) = await eventually(listed)
    assert match["names"] == {ann.player: ann.name, bob.player: "Robert Roe"}
    texts = await shown(http, f"/v1/lost_cities/matches/{match['match_id']}")
    assert all("Robert Roe" in text and bob.name not in text for text in texts[:3])

import asyncio

from tests.services.lost_cities import records


async def test_every_recorded_match_gives_its_scores_through_redis_and_a_worker(client):
    async def play(number, match):
        match_id = f"recorded-{number}"
        reply = (await client.send("lost_cities", match_id, records.create(match))).unwrap()
        for move in (move for round in match["rounds"] for move in round["moves"]):
            reply = await client.move(
                "lost_cities",
                match_id,
                records.turn(move),
                player=str(move["seat"]),
                expect_version=reply.version,
            )
            reply.unwrap()
        log = await client.records("lost_cities", match_id)
        events = [event for record in log for event in record.events]
        records.check_scores(match, events, await client.public_view("lost_cities", match_id))

    await asyncio.gather(*(play(*each) for each in enumerate(records.recorded_matches())))

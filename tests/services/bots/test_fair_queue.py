import asyncio
from collections import Counter

from turnlog_bots.fair_queue import MEMORY_SECONDS, FairQueue


class Shop:
    """A queue on a clock that only its jobs move."""

    def __init__(self, places=1):
        self.now, self.served = 0, []
        self.queue = FairQueue(places, lambda: self.now)

    async def job(self, account, seconds=0, until=None):
        async with self.queue.place(account):
            self.served.append(account)
            await (until.wait() if until else asyncio.sleep(0))
            self.now += seconds

    def start(self, count, *job):
        return [asyncio.create_task(self.job(*job)) for _ in range(count)]


async def test_accounts_share_time_and_not_moves():
    shop = Shop()
    await asyncio.gather(*shop.start(10, "deep", 1 / 2), *shop.start(400, "quick", 1 / 128))
    assert Counter(shop.served[: 5 * 65]) == {"deep": 5, "quick": 5 * 64}


async def test_an_account_that_comes_back_for_each_move_is_still_charged():
    shop = Shop()

    async def one_by_one():
        for _ in range(4):
            await shop.job("deep", 1 / 2)

    await asyncio.gather(*shop.start(400, "quick", 1 / 128), one_by_one())
    assert shop.served[: 2 * 64].count("deep") == 2


async def test_a_newcomer_finds_a_place_free():
    shop, done = Shop(2), asyncio.Event()
    crowd = shop.start(400, "crowd", 1, done)
    await asyncio.wait_for(asyncio.create_task(shop.job("ann")), 60)
    assert shop.served == ["crowd", "ann"]
    done.set()
    await asyncio.gather(*crowd)


async def test_a_long_job_is_forgiven_and_a_latecomer_has_no_credit():
    shop = Shop()
    jobs = shop.start(1, "early", 600) + shop.start(20, "early", 1) + shop.start(20, "other", 1)
    await jobs[10]
    assert shop.served.index("early", 1) <= MEMORY_SECONDS + 2
    shop.served.clear()
    await asyncio.gather(*jobs, *shop.start(20, "late", 1))
    assert shop.served[:9].count("late") <= 4


async def test_a_cancelled_job_gives_back_its_place_whenever_that_happens():
    shop, done = Shop(), asyncio.Event()
    holding, waiting, granted, last = (shop.start(1, name, 1, done)[0] for name in "abcd")
    await asyncio.sleep(0)
    waiting.cancel()
    holding.cancel()
    holding.add_done_callback(lambda _: granted.cancel())
    await asyncio.wait([holding, waiting, granted])
    done.set()
    await asyncio.wait_for(last, 60)
    assert shop.served == ["a", "d"] and not shop.queue._shares

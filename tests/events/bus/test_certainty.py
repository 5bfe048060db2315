"""The client says "not queued" only when that is certain."""

import asyncio

import pytest

from tests.events.bus.support import CREATE, GAME, Wire
from tests.support.stack import Stack, eventually
from turnlog import Client, NoReply
from turnlog.bus.channel import Waiter
from turnlog.protocol import Command


@pytest.fixture
def stack(tmp_path):
    with Stack(tmp_path, max_backlog=1) as stack:
        yield stack


async def test_a_command_whose_acknowledgement_was_cut_off_may_be_queued(stack):
    wire, cut = Wire(stack), []

    async def relay(reader, writer):
        """Passes all on, but hangs up in place of the answer to the first command queued."""

        async def pump(source, sink, answers):
            while data := await source.read(65536):
                if answers and data == b":1\r\n" and wire.redis.xlen(wire.keys().commands):
                    cut.append(data)
                    break
                sink.write(data)
            sink.close()

        up_reader, up_writer = await asyncio.open_connection("127.0.0.1", stack.server.port)
        await asyncio.gather(pump(reader, up_writer, False), pump(up_reader, writer, True))

    async with await asyncio.start_server(relay, "127.0.0.1", 0) as proxy:
        url = f"redis://127.0.0.1:{proxy.sockets[0].getsockname()[1]}"
        settings = stack.settings.model_copy(update={"redis_url": url})
        async with Client(settings, patient=False, timeout=60) as client:
            with pytest.raises(NoReply, match="may still be played"):
                await client.send(GAME, "m", CREATE)
    assert (len(cut), wire.redis.xlen(wire.keys().commands)) == (1, 1)


async def test_a_resend_that_catches_up_with_the_first_send_is_not_turned_away(stack):
    wire = Wire(stack)
    async with stack.client() as client:
        channel = await client._channel(GAME, "m")
        waiter = Waiter(Command("1", "m", CREATE, ref=1), wire.command("1", CREATE))
        channel.post(waiter)
        channel.post(waiter)
        await eventually(channel._writer.done)
    assert (waiter.maybe_queued, wire.redis.xlen(wire.keys().commands)) == (True, 1)

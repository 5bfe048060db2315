import sys

from tests.events.upkeep.support import resigned
from tests.services.history.webhooks.support import delivering
from tests.support.shared import program_in
from tests.support.stack import eventually
from turnlog.bus.embedded import free_port
from turnlog_history.webhooks import Webhooks


async def test_the_receiver_in_the_docs_takes_only_what_its_secret_signed(stack, client):
    port, hooks = free_port(), Webhooks(client)
    ours, another = [await hooks.add(f"http://127.0.0.1:{port}/") for _ in range(2)]
    script = program_in("webhooks.md").replace("8080", str(port))
    env = {"WEBHOOK_SECRET": ours.secret}
    receiver = stack.spawn("-c", script, program=[sys.executable], env=env)
    await resigned(client, "m")
    async with delivering(stack.settings):
        await eventually(lambda: "['ann', 'bob'] [1, 2]" in receiver.log.read_text())
    assert (await hooks.test(another.id)).error == "HTTP 401 Unauthorized."

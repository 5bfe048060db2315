"""A store notices a signing key that it was not rotated to."""

from tests.events.bus.support import GAME
from tests.events.upkeep.support import cli, finished_log, resigned
from tests.support.stack import eventually
from turnlog.log import Signer, retired_path, rotate
from turnlog.match import match_handler
from turnlog.upkeep import Importer, check_signer, known_signers
from turnlog.upkeep.signers import SIGNERS

LATER = 2**50


def replace_key(stack):
    stack.settings.key_path.unlink()
    (signer := Signer()).save(stack.settings.key_path)
    return signer.public_key


async def test_a_new_key_is_warned_of_at_each_start_until_either_remedy(stack):
    path = stack.settings.key_path
    async with stack.client() as client:
        assert await check_signer(client.bus, path, since=LATER) is None
        kept, new = path.read_bytes(), replace_key(stack)
        for _ in range(2):
            warning = await check_signer(client.bus, path, since=LATER)
            assert new in warning and stack.public_key in warning
        path.write_bytes(kept)
        assert await check_signer(client.bus, path, since=LATER) is None
        rotate(path)
        assert await check_signer(client.bus, path, since=LATER) is None
        replace_key(stack)
        retired_path(path).unlink()
        assert await check_signer(client.bus, path, since=LATER)
        retired_path(path).write_text(stack.public_key)
        assert await check_signer(client.bus, path, since=LATER) is None


async def test_a_store_that_noted_no_key_goes_by_its_own_seals_and_not_imported_ones(stack, served):
    await resigned(served, "own")
    await Importer(served.bus, []).add(finished_log(signer=Signer()), match_handler(GAME))
    await served.bus.redis.delete(SIGNERS)
    assert await known_signers(served.bus) == {stack.public_key: True}


async def test_a_running_worker_says_so(stack):
    worker = stack.worker(GAME)
    async with stack.client() as client:
        await eventually(lambda: client.bus.redis.exists(SIGNERS))
    replace_key(stack)
    await eventually(lambda: "SIGNING KEY HAS CHANGED" in worker.log.read_text())


async def test_a_restore_names_the_key_that_its_matches_need(stack, other, tmp_path, capsys):
    async with stack.client() as client:
        await check_signer(client.bus, stack.settings.key_path, since=LATER)
    assert (await cli(stack, capsys, "backup", tmp_path / "copy"))[0] == 0
    code, _, err = await cli(
        other, capsys, "restore", tmp_path / "copy", "--data", tmp_path / "new"
    )
    assert code == 0 and stack.public_key in err and "holds no signing key" in err
    async with other.client() as client:
        assert stack.public_key in await check_signer(client.bus, other.settings.key_path)
        assert await check_signer(client.bus, stack.settings.key_path) is None

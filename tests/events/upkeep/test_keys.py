import stat

from tests.events.bus.support import GAME
from tests.events.upkeep.support import cli, resigned
from turnlog import verify
from turnlog.log import KeyFile, Signer, receipt_is_genuine, retired_keys, rotate, seal_is_genuine


async def test_a_running_worker_changes_over_and_old_seals_stay_good(stack, capsys):
    stack.worker(GAME)
    async with stack.client() as client:
        logs = []
        for name in ("first", "second", "third"):
            await resigned(client, name)
            logs.append(await client.export(GAME, name))
            assert (await cli(stack, capsys, "key", "rotate"))[0] == 0
    current, *retired = (await cli(stack, capsys, "key", "show", "--all"))[1].split()
    assert retired[::-1] == [log.seal.key for log in logs] and len({current, *retired}) == 4
    assert retired[-1] == stack.public_key
    assert all(verify(log, retired).signer_checked for log in logs)
    assert not verify(logs[0], [current]).ok
    assert (await cli(stack, capsys, "key", "show"))[1] == f"{current}\n"
    assert stat.S_IMODE(stack.settings.key_path.stat().st_mode) == 0o600


def test_a_key_file_that_goes_bad_leaves_the_last_key_in_use(tmp_path, caplog):
    Signer().save(path := tmp_path / "signing.key")
    signer = KeyFile(path)
    rotate(path)
    receipt = signer.receipt(GAME, "m", 1, "00")
    assert receipt_is_genuine(receipt) and receipt.key == Signer.load(path).public_key
    path.write_text("half a k")
    seal = signer.seal("00")
    assert seal_is_genuine(seal) and seal.key == receipt.key
    assert "Still signing with" in caplog.text


def test_the_old_secret_is_kept_nowhere(tmp_path):
    (old := Signer()).save(path := tmp_path / "signing.key")
    secret = path.read_text().strip()
    rotate(path)
    assert retired_keys(path) == [old.public_key]
    assert not any(secret in file.read_text() for file in tmp_path.iterdir())


async def test_there_is_nothing_to_rotate_without_a_key(stack, capsys):
    stack.settings.key_path.unlink()
    code, _, err = await cli(stack, capsys, "key", "rotate")
    assert code == 2 and "turnlog key new" in err

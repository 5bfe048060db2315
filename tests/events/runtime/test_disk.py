import os
import signal
import stat
import subprocess
import sys
from types import SimpleNamespace

import pytest

from turnlog.runtime import disk, whole_file, write_file

WRITER = """
import signal, sys
from pathlib import Path
from turnlog.runtime import disk
if sys.argv[2] == "named":
    disk._open_nameless = lambda *_: None
with disk.whole_file(Path(sys.argv[1]), 0o600, replace=True) as file:
    file.write(b"secret")
    file.flush()
    signal.raise_signal(int(sys.argv[3]))
"""


@pytest.fixture
def earlier(tmp_path):
    (path := tmp_path / "file").write_bytes(b"earlier")
    return path


@pytest.mark.parametrize(
    ("draft", "number"),
    [("named", signal.SIGTERM), ("named", signal.SIGHUP), ("nameless", signal.SIGKILL)],
)
def test_a_signal_leaves_the_earlier_file_and_no_part(earlier, draft, number):
    if draft == "nameless":
        if not (file := disk._open_nameless(earlier.parent, 0o600)):
            pytest.skip("This system has no O_TMPFILE")
        file.close()
    done = subprocess.run([sys.executable, "-c", WRITER, earlier, draft, str(int(number))])
    assert done.returncode == -number
    assert list(earlier.parent.iterdir()) == [earlier] and earlier.read_bytes() == b"earlier"


def test_a_write_follows_a_link_and_keeps_the_mode_and_the_signal_handlers(earlier):
    earlier.chmod(0o640)
    (link := earlier.with_name("link")).symlink_to(earlier)
    handler = signal.getsignal(signal.SIGTERM)
    write_file(link, b"later")
    assert link.is_symlink() and earlier.read_bytes() == b"later"
    assert stat.S_IMODE(earlier.stat().st_mode) == 0o640
    assert signal.getsignal(signal.SIGTERM) is handler


def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with open(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write_file(pipe, b"through")
        assert reader.read() == b"through" and pipe.is_fifo()


def test_on_a_mac_the_drive_is_told_to_empty_its_cache(earlier, monkeypatch):
    calls = []
    fcntl = SimpleNamespace(F_FULLFSYNC=51, fcntl=lambda _, command: calls.append(command))
    monkeypatch.setitem(sys.modules, "fcntl", fcntl)
    monkeypatch.setattr(disk, "sys", SimpleNamespace(platform="darwin"))
    write_file(earlier, b"later")
    assert calls == [51, 51] and earlier.read_bytes() == b"later"


def test_a_file_that_may_not_be_replaced_is_kept(earlier):
    with pytest.raises(FileExistsError), whole_file(earlier, 0o600, replace=False) as file:
        file.write(b"later")
    assert list(earlier.parent.iterdir()) == [earlier] and earlier.read_bytes() == b"earlier"

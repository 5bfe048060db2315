import subprocess

from tests.support.shared import ROOT
from tests.support.stack import TURNLOG

EXAMPLE = ROOT / "examples" / "scoop"


def register(site, package, name, source):
    """Lays out a package of one module, whose `GAME` is registered as `name`, as pip would."""
    (site / f"{package}.py").write_text(source)
    info = site / f"{package}-1.0.dist-info"
    info.mkdir()
    (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {package}\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text(f"[turnlog.games]\n{name} = {package}:GAME\n")


def turnlog(up, *words, input=None, code=0):
    command = [*TURNLOG, *map(str, words)]
    done = subprocess.run(command, env=up.env, input=input, capture_output=True, text=True)
    assert done.returncode == code, done.stdout + done.stderr
    return done

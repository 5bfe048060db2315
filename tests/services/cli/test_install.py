"""Installed outside the checkout, the demo works. Slow: run by `make test-all`."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.services.cli.support import environment
from tests.support.shared import ROOT

pytestmark = [pytest.mark.slow, pytest.mark.timeout(900)]

UV = (sys.executable, "-m", "uv")


def run(*command, cwd):
    env = environment()
    env.pop("PYTHONPATH", None)
    done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def interpreter(version):
    pyenv = Path(os.environ.get("PYENV_ROOT", Path.home() / ".pyenv"))
    by_uv = subprocess.run([*UV, "python", "find", version], capture_output=True, text=True)
    candidates = [shutil.which(f"python{version}"), by_uv.stdout.strip()]
    for candidate in filter(None, [*candidates, *pyenv.glob(f"versions/{version}.*/bin/python")]):
        # A shim is on PATH even when it has no such version to run.
        said = subprocess.run([candidate, "-V"], capture_output=True, text=True).stdout
        if said.startswith(f"Python {version}."):
            return candidate
    pytest.skip(f"no Python {version} was found on PATH, by uv or in pyenv")


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    run(*UV, "build", "--out-dir", folder, ROOT, cwd=folder)
    return str(next(folder.glob("*.whl")))


@pytest.fixture
def git_url():
    if not ((ROOT / ".git").exists() and shutil.which("git")):
        pytest.skip("this is not a git checkout")
    return f"git+{ROOT.as_uri()}"


@pytest.mark.parametrize("version", ["3.11", "3.13"])
@pytest.mark.parametrize("source", ["wheel", "git_url"])
def test_the_demo_works_where_it_is_installed(request, tmp_path, source, version):
    python, turnlog = tmp_path / "venv/bin/python", tmp_path / "venv/bin/turnlog"
    run(*UV, "venv", "--python", interpreter(version), "venv", cwd=tmp_path)
    run(*UV, "pip", "install", "--python", python, request.getfixturevalue(source), cwd=tmp_path)
    home = run(python, "-c", "import turnlog; print(turnlog.__file__)", cwd=tmp_path)
    assert Path(home.strip()).is_relative_to(tmp_path.resolve())
    assert run(turnlog, "demo", "--keep", "logs", cwd=tmp_path).count("  OK ") >= 3
    # These need the fonts and the page's files, which the demo does not.
    run(
        turnlog,
        "replay",
        "logs/thebes.jsonl",
        "--html",
        "a.html",
        "--picture",
        "a.png",
        cwd=tmp_path,
    )
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")

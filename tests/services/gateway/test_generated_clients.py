"""Clients that the usual generators make from /openapi.json. The slow tests download those."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.services.gateway.support import issue
from turnlog import verify

PLAYERS = Path(__file__).with_name("generated")
FILES = ("application/x-ndjson", "image/svg+xml", "image/png")


def run(folder, *command):
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


async def finished(client, printed):
    """How many matches a player named, all of which must verify."""
    logs = [await client.export(*line.split()) for line in printed.splitlines()]
    assert all(verify(log).ok for log in logs)
    return len(logs)


@pytest.fixture
async def folder(http, tmp_path):
    (tmp_path / "openapi.json").write_bytes((await http.get("/openapi.json")).content)
    return shutil.copytree(PLAYERS, tmp_path, dirs_exist_ok=True)


async def test_each_schema_has_a_name_of_its_own_and_each_games_parts_are_typed(http):
    text = (await http.get("/openapi.json")).text
    schemas = json.loads(text)["components"]["schemas"]
    assert all(name.isalnum() and schema["title"] == name for name, schema in schemas.items())
    assert '"items":false' not in text and '{"type":"object"}' not in text
    for name, field in ("View", "table"), ("NewMatch", "options"), ("Moving", "move"):
        choices = str(schemas[name]["properties"][field])
        assert all(f"/{game}" in choices for game in ("LostCities", "Thebes", "Race"))


@pytest.mark.slow
@pytest.mark.timeout(600)
async def test_a_generated_python_client_plays_every_game(site, client, folder):
    overrides = dict.fromkeys(FILES, "application/octet-stream")
    config = {"post_hooks": [], "content_type_overrides": overrides}
    (folder / "config.json").write_text(json.dumps(config))
    # In an environment of its own, since it holds httpx back.
    uv = (sys.executable, "-m", "uv", "run", "--isolated", "--no-project", "--python")
    uv += (sys.executable, "--with", "openapi-python-client>=0.29,<0.30")
    generate = ("openapi-python-client", "generate", "--path=openapi.json", "--config=config.json")
    run(folder, *uv, *generate, "--meta=none", "--output-path=api", "--fail-on-warning")
    printed = run(folder, *uv, "play.py", site.url, (await issue(client)).token)
    assert await finished(client, printed) == 3


@pytest.mark.slow
@pytest.mark.timeout(600)
@pytest.mark.skipif(not shutil.which("npm"), reason="Node is not installed")
async def test_a_generated_typescript_client_compiles_and_plays_a_match(site, client, folder):
    (folder / "package.json").write_text('{"type": "module"}')
    packages = ("openapi-typescript@7", "openapi-fetch@0.17", "typescript@5", "@types/node@22")
    run(folder, "npm", "install", "--prefer-offline", "--no-audit", "--no-fund", *packages)
    flags = ("--output=api.d.ts", "--default-non-nullable=false")
    run(folder, "npx", "openapi-typescript", "openapi.json", *flags)
    run(folder, "npx", "tsc", "--strict", "--module", "nodenext", "--target", "es2022", "play.ts")
    printed = run(folder, "node", "play.js", site.url, (await issue(client)).token)
    assert await finished(client, printed) == 1

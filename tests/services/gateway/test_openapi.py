import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.services.gateway.support import issue

STREAMS = "/(events|feed|turns|versions)$"
CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance"
# Most requests should reach a match that exists.
CONFIG = """
[dictionaries.ids]
values = ["ID-playing", "ID-lobby", "ID-over"]
[parameters]
"path.match_id" = { dictionary = "ids", probability = 0.9 }
"""


@pytest.mark.parametrize(
    ("phases", "examples"),
    [("fuzzing", 2), pytest.param("coverage,fuzzing", 25, marks=pytest.mark.slow)],
)
@pytest.mark.timeout(900)
async def test_schemathesis_finds_no_server_error_and_no_answer_off_the_schema(
    site, client, tmp_path, phases, examples
):
    stem = f"fuzz{examples}"
    for game in ("lost_cities", "carcassonne", "thebes", "race"):
        for match_id, players in ("playing", ["0", "1"]), ("lobby", ["0"]), ("over", ["0", "1"]):
            create = {"type": "create", "players": players, "seats": 2}
            (await client.send(game, f"{stem}-{match_id}", create)).unwrap()
        (await client.send(game, f"{stem}-over", {"type": "resign"}, player="0")).unwrap()
    (tmp_path / "schemathesis.toml").write_text(CONFIG.replace("ID", stem))
    run = subprocess.run(
        [
            *(Path(sys.executable).with_name("schemathesis"), "run", f"{site.url}/openapi.json"),
            *("--header", f"Authorization: Bearer {(await issue(client)).token}"),
            *("--checks", f"{CHECKS},response_schema_conformance"),
            # A stream has no end, so each request for one would last until its time-out.
            *("--exclude-path-regex", STREAMS, "--phases", phases, "--seed", "1"),
            *("--max-examples", os.environ.get("TURNLOG_FUZZ_EXAMPLES", str(examples))),
            *("--suppress-health-check", "all", "--request-timeout", "90", "--no-shrink"),
        ],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stdout + run.stderr

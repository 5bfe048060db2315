"""The script of `turnlog completion`, in a real bash."""

import subprocess

import pytest

from tests.support.shared import need


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("re", {"replay", "restore", "rebuild", "results"}),
        ("verify --re", {"--receipt"}),
        ("play the", {"thebes"}),
        ("list --status p", {"playing"}),
        ("verify fri", {"friday", "friday.jsonl"}),
        ("up --data fri", {"friday"}),
        ("key ro", {"rotate"}),
        ("tournament create cup --game lost", {"lost_cities"}),
    ],
)
def test_bash_completes_commands_flags_choices_games_and_files(cli, tmp_path, typed, offered):
    (tmp_path / "friday").mkdir()
    (tmp_path / "friday.jsonl").touch()
    script = f"""{cli("completion", "bash").out}
COMP_WORDS=(turnlog {typed}) COMP_CWORD={len(typed.split())}
$(complete -p turnlog | sed 's/.*-F //')
echo "${{COMPREPLY[@]}}"
"""
    assert set(subprocess.check_output([need("bash")], input=script, text=True).split()) == offered


@pytest.mark.parametrize(
    ("shell", "start"), [("zsh", "#compdef turnlog"), ("tcsh", "complete turnlog")]
)
def test_other_shells_get_a_script_of_their_own(cli, shell, start):
    script = cli("completion", shell).out
    assert start in script and "older-than" in script

"""What tests need from outside the checkout: programs, and game records that are not ours."""

import os
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


def shared_file(name):
    path = ROOT.parent / "shared" / name
    if not path.exists():
        pytest.skip(f"../shared/{name} is absent")
    return path


def need(program, *other_names):
    """The program's path. Without it the test is skipped, or fails if the variable CI is set."""
    folders = os.pathsep.join([*os.get_exec_path(), "/usr/sbin"])
    for name in (program, *other_names):
        if path := shutil.which(name, path=folders):
            return path
    return lacking(f"{program} is not installed")


def lacking(reason):
    """A skip that CI would hide, so there it fails."""
    if os.environ.get("CI"):
        pytest.fail(f"{reason}, and CI must run this test", pytrace=False)
    pytest.skip(reason, allow_module_level=True)


def program_in(page):
    """The block of Python on a page of the docs that is a program of its own."""
    text = (ROOT / "docs" / page).read_text("utf-8")
    return text.partition("<!-- not run with the page")[2].split("```")[1].removeprefix("python")

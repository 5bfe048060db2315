"""The README's and the docs' Python examples run as they stand, beside a real `turnlog up`.

A page's fenced `python` blocks make one script, in which `await` may stand at the top. A block
that cannot run here, such as one that needs an account, follows a line `<!-- not run -->`.
"""

import re
import subprocess
import sys

import pytest

from tests.support.shared import ROOT

_BLOCK = re.compile(r"(<!-- not run.*?-->\s*)?^```python\n((?s:.*?))^```", re.MULTILINE)
_RUNNER = """
import ast, asyncio, sys
code = compile(open("page.py", "rb").read(), sys.argv[1], "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
if running := eval(code, {"__name__": "__main__"}):
    asyncio.run(running)
"""


def script_of(page):
    """Each line keeps its number, so that a traceback points into the page."""
    text, script = page.read_text("utf-8"), ""
    for block in _BLOCK.finditer(text):
        if not block[1]:
            script += "\n" * (text.count("\n", 0, block.start(2)) - script.count("\n")) + block[2]
    return script


PAGES = [page for page in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))) if script_of(page)]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_python_examples_run(up, tmp_path, page):
    (tmp_path / "page.py").write_text(script_of(page), "utf-8")
    (tmp_path / "seeds").symlink_to(ROOT / "seeds")
    (tmp_path / "turnlog_scoop.py").symlink_to(ROOT / "examples" / "scoop" / "turnlog_scoop.py")
    command = [sys.executable, "-c", _RUNNER, page]
    done = subprocess.run(command, cwd=tmp_path, env=up.env, capture_output=True, timeout=180)
    assert done.returncode == 0, done.stderr.decode()

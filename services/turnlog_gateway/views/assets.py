"""The page's files."""

from functools import cache
from importlib.resources import files


@cache
def assets() -> dict[str, bytes]:
    folder = files("turnlog_gateway") / "static"
    return {file.name: file.read_bytes() for file in folder.iterdir() if file.is_file()}

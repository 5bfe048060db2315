"""Looks after what Redis holds, for any game and during play."""

from turnlog.upkeep.archiving import archive
from turnlog.upkeep.backing_up import backup
from turnlog.upkeep.importing import Importer
from turnlog.upkeep.inspecting import status
from turnlog.upkeep.rebuilding import rebuild
from turnlog.upkeep.restoring import restore

__all__ = ["Importer", "archive", "backup", "rebuild", "restore", "status"]

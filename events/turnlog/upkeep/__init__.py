"""Looks after what Redis holds, for any game and during play."""

from turnlog.upkeep.archiving import archive
from turnlog.upkeep.backing_up import Copied, backup
from turnlog.upkeep.importing import Importer
from turnlog.upkeep.inspecting import PartitionStatus, Status, status
from turnlog.upkeep.rebuilding import rebuild
from turnlog.upkeep.report import Report
from turnlog.upkeep.restoring import restore
from turnlog.upkeep.signers import check_signer, known_signers
from turnlog.upkeep.survey import now, refuse_while_restoring, stored_games

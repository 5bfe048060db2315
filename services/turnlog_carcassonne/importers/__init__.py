"""Readers for games of Carcassonne that were played in other programs."""

from turnlog import Importer
from turnlog_carcassonne.importers import bga, jcloisterzone

IMPORTERS = (
    Importer("bga", bga.recognises, bga.read),
    Importer("jcloisterzone", jcloisterzone.recognises, jcloisterzone.read),
)

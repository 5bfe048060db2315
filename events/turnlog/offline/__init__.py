"""All that needs no Redis: verifying, replaying and importing logs, and play in process."""

from turnlog.offline.chain import check_chain
from turnlog.offline.foreign import read_foreign
from turnlog.offline.local import LocalReferee
from turnlog.offline.position import Position, position_of
from turnlog.offline.replay import Replay
from turnlog.offline.signatures import PlayerKeys, check_signatures, keys_by_player
from turnlog.offline.verdict import Tally, Verdict, describe_unchecked
from turnlog.offline.verification import check_receipt, verify

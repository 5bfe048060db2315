"""A hash-chained log of anything, and the answering of its commands. It stores nothing itself."""

from turnlog.log.aggregate import Aggregate, Handler, Span, type_of
from turnlog.log.envelope import (
    ReturnAddress,
    check_size,
    read_command,
    refusing,
    salvage,
    write_command,
)
from turnlog.log.export import Log, json_lines
from turnlog.log.files import MAX_FILE_BYTES, as_utf8, read_file, read_key_file
from turnlog.log.hashing import Secret, canonical, digest, new_secret
from turnlog.log.json_text import canonical_value, json_values, syntax_fault, too_many_parts
from turnlog.log.keyring import KeyFile, retired_keys, retired_path, retired_text, rotate
from turnlog.log.ledger import (
    Ledger,
    Line,
    command_key,
    creation,
    events_in,
    is_outage,
    read_line,
    revealed,
)
from turnlog.log.projection import Listing, listing_of, public_view
from turnlog.log.referee import HistoryNeeded, Referee
from turnlog.log.refusals import REFUSAL_MS, REFUSALS_KEPT, Refused
from turnlog.log.replies import completed, looking
from turnlog.log.signing import (
    Signer,
    check_key,
    command_is_genuine,
    public_key,
    receipt_is_genuine,
    seal_is_genuine,
)

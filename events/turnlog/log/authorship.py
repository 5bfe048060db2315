"""Whether a command is its player's own.

These refusals are never remembered: anyone could earn them in a player's name, and would so use
up that player's ids.
"""

from turnlog.log.aggregate import Handler
from turnlog.log.hashing import canonical
from turnlog.log.signing import command_is_genuine
from turnlog.protocol import BadSignature, Command, Say, plain


def check_claim(command: Command, required: str | None) -> None:
    """All that can be told without checking the signature. `required` is its player's key."""
    signed = command.signed
    if required is not None and (signed is None or signed.key != required):
        fault = "is not signed" if signed is None else "is signed by another key"
        raise BadSignature(
            f"{command.player} plays here with the key {required}, and this command {fault}."
        )
    if signed is not None and command.player is None:
        raise BadSignature("Only a command with a `player` can be signed.")
    if signed is not None and type(command.command) is Say:
        raise BadSignature("A `say` cannot be signed. Sign the move, as `legal` lists it.")


def forgery(handler: Handler, command: Command, prev: str | None) -> BadSignature | None:
    """The refusal, if a signed command's signature does not fit after the record `prev`."""
    assert command.signed is not None and command.player is not None
    action = command.command
    if type(action) is handler.create:
        action, _ = handler.conceal(action)
    where = handler.name, command.match_id, command.player, prev
    if command_is_genuine(command.signed, *where, action):
        return None
    recorded = plain(canonical(action).decode())
    shown = recorded if len(recorded) <= 300 else recorded[:300] + "…"
    return BadSignature(
        f"The signature does not fit. It must cover the `prev` {prev or 'null'}, "
        f"and the command as its record will hold it: {shown}"
    )

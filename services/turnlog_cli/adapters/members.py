"""Commands take players' ids, but people type the names that they see."""

from turnlog import Client
from turnlog.members import Directory


async def member_called(client: Client, typed: str) -> str | None:
    """The id of the member who has this display name, unless the text is that id."""
    holder = await Directory(client.bus).find(typed)
    return None if holder == typed else holder

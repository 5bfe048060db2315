"""Lets a person be the same player on the web."""

from turnlog.members import LOGIN_SECONDS, login_link
from turnlog_chat.commands.request import Hint, Request
from turnlog_chat.domain.messages import Outgoing


async def login(request: Request) -> None:
    app = request.app
    if not app.platform.logins:
        raise Hint("This chat cannot prove who you are, so it gives no link to the web page.")
    if app.public_url is None:
        raise Hint("I have no address for the web page. My operator must set TURNLOG_PUBLIC_URL.")
    new = await app.club.logins.new(request.player)
    link = login_link(app.public_url, new.code)
    text = (
        f"This signs you in on the web. It works once, within {LOGIN_SECONDS // 60} minutes. "
        f"Whoever opens it plays as you, so share it with nobody.\n{link}"
    )
    await request.answer(Outgoing(text=text, link=link, private=True))

"""Tells a match's channel and its players what they have not yet been told.

Each audience has its own mark, moved only once the platform has the message. So a notice is never
lost, and comes twice only if the bot dies between the two.
"""

from contextlib import suppress

from msgspec.structs import replace

from turnlog.match import duration
from turnlog.protocol import ENDED, AnyView
from turnlog_chat.adapter import Unreachable
from turnlog_chat.desk import Desk
from turnlog_chat.messages import Outgoing
from turnlog_chat.scenes import Scene

_MOST_RECORDS = 30


async def tell_match(desk: Desk, view: AnyView) -> None:
    scene = Scene(desk, view, await desk.names(view.players))
    notes = await desk.store.notes(scene.match)
    channel = notes.get("channel") or None
    told = int(notes.get("told", 0))
    if channel and told != view.version:
        try:
            await desk.post(channel, await _announcement(scene, told))
        except Unreachable:
            await desk.store.note(scene.match, "unheard", view.version)
            notes["unheard"] = str(view.version)
        await desk.store.note(scene.match, "told", view.version)
    # When the bot may not write in the channel, the players hear all in private instead.
    if notes.get("unheard") == str(view.version):
        channel = None
    failure = None
    for player in view.players:
        if user := desk.user(player):
            present = channel is not None and notes.get(f"away:{user}") != "1"
            try:
                await _tell_player(scene, player, user, notes, channel if present else None)
            except Exception as error:
                failure = error  # The others need not wait for this one.
    if failure:
        raise failure


async def _news(scene: Scene, told: int) -> list[str]:
    version = scene.view.version
    after = max(min(told, version - 1), version - _MOST_RECORDS)
    records = await scene.desk.client.records(*scene.match, after, version - after)
    for record in records:
        # The status line says how it ended.
        record.events = [e for e in record.events if e.get("type") != "match_ended"]
    skipped = [f"(For earlier turns: {scene.desk.typed('history')} 100)"] if after > told else []
    lines = [*skipped, *await scene.sentences(records)]
    created = records[0].event("match_created") if records else None
    if created and scene.view.status == "lobby" and scene.view.awaiting:
        lines.append(f"The time to check in is {duration(1000 * created['check_in'])}.")
    return lines


async def _announcement(scene: Scene, told: int) -> Outgoing:
    view = scene.view
    text = "\n".join([*await _news(scene, told), scene.status(), *scene.how_to_join()])
    if view.status in ENDED:
        message = await scene.shown(text)
    else:
        message = Outgoing(text=text, picture=await scene.picture())
    due = view.awaiting if view.status == "lobby" else [view.to_move]
    return replace(message, pings=scene.desk.people(due, scene.names), buttons=scene.buttons())


async def _tell_player(
    public: Scene, player: str, user: str, notes: dict[str, str], channel: str | None
) -> None:
    """`channel` is where the player has heard the news already, if anywhere."""
    desk, view, match = public.desk, public.view, public.match
    mark = f"told:{user}"
    told = int(notes.get(mark, 0))
    if told == view.version or not _is_due(public, player, told, channel is not None):
        return
    scene = public
    if player == view.to_move:
        scene = await Scene.private(desk, match, player)
        if scene.view.version != view.version:
            return  # The record that overtook this one brings its own notice.
    lines = [*await _news(scene, told), scene.status()]
    if scene.legal:
        message = await scene.menu(lines)
    else:
        message = await scene.shown("\n".join([*lines, *scene.how_to_join()]))
        message = replace(message, buttons=scene.buttons())
    try:
        await desk.whisper(user, message)
    except Unreachable:
        await _call_out(public, player, user, notes, channel)
    await desk.store.note(match, mark, view.version)


def _is_due(scene: Scene, player: str, told: int, heard: bool) -> bool:
    view = scene.view
    if heard:
        return player == view.to_move and not scene.desk.adapter.ephemeral
    return player == view.to_move or view.status in ENDED or not told


async def _call_out(
    scene: Scene, player: str, user: str, notes: dict[str, str], channel: str | None
) -> None:
    """Says in public that a private notice did not arrive. `scene` is the public one."""
    desk = scene.desk
    text = desk.out_of_reach(scene.names(player))
    with suppress(Unreachable):
        if channel is None:
            if seen_in := await desk.store.last_channel(user):
                lines = [scene.status(), *scene.how_to_join(), text]
                pings = desk.people([player], scene.names)
                notice = Outgoing(pings=pings, text="\n".join(lines), buttons=scene.buttons())
                await desk.post(seen_in, notice)
        elif f"warned:{user}" not in notes:
            await desk.post(channel, Outgoing(text=text))
            await desk.store.note(scene.match, f"warned:{user}", 1)

import time
from argparse import Namespace
from functools import partial

from turnlog import Client
from turnlog.match import duration
from turnlog.runtime import now_ms
from turnlog_cli.adapters.connection import with_client
from turnlog_cli.adapters.terminal import say, say_json, say_lines, say_table, warn
from turnlog_history.webhooks import Listed, Webhooks


def run(args: Namespace) -> int:
    action = {"add": _add, "list": _list, "remove": _remove, "test": _test}[args.action]
    return with_client(args, partial(action, args))


async def _add(args: Namespace, client: Client) -> int:
    events = [event.strip() for given in args.on or ["match_ended"] for event in given.split(",")]
    added = await Webhooks(client).add(args.url, events)
    if args.json:
        say_json(added)
    else:
        warn(f"Added {added.id} for {', '.join(added.events)}. Its secret is shown only this once:")
        say(added.secret)
        warn(f"Give it to the receiver, then try: turnlog webhook test {added.id}")
    return 0


async def _list(args: Namespace, client: Client) -> int:
    hooks = await Webhooks(client).all()
    if args.json:
        say_json(hooks)
    elif hooks:
        say_table([("ID", "URL", "EVENTS", "LAG", "STATE", "LAST ERROR (UTC)"), *map(_row, hooks)])
    else:
        say("There are no webhooks. `turnlog webhook add URL` registers one.")
    return 0


async def _remove(args: Namespace, client: Client) -> int:
    await Webhooks(client).remove(args.id)
    if args.json:
        say_json({"id": args.id})
    else:
        say_lines([f"Removed {args.id}."])
    return 0


async def _test(args: Namespace, client: Client) -> int:
    trial = await Webhooks(client).test(args.id)
    if args.json:
        say_json(trial)
    elif trial.ok:
        say_lines([f"The receiver of {trial.id} took the test message."])
    else:
        warn(f"turnlog: The test of {trial.id} failed. {trial.error}")
    return 0 if trial.ok else 1


def _row(hook: Listed) -> tuple[str, ...]:
    lag = f"{hook.lag}, for {duration(hook.lag_ms)}" if hook.lag else "0"
    state = "waiting" if hook.lag else "up to date"
    if hook.lag and hook.retry_at:
        left = hook.retry_at - now_ms()
        state = f"retry in {duration(left)}" if left >= 1000 else "retry due"
    error = ""
    if hook.last_error_at:
        when = time.strftime("%Y-%m-%d %H:%M", time.gmtime(hook.last_error_at / 1000))
        error = f"{when} {hook.last_error}"
    return hook.id, hook.url, ",".join(hook.events), lag, state, error

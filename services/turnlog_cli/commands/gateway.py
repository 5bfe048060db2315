from argparse import Namespace
from functools import partial

from turnlog_cli.adapters.origins import origins_from
from turnlog_cli.adapters.settings import settings_from
from turnlog_cli.commands.tournament.export import bundle_contents
from turnlog_cli.naming import handler_for
from turnlog_cli.parsers.services import GATEWAY_LIMITS
from turnlog_cli.service import run_service
from turnlog_gateway.access.limits import Limits
from turnlog_gateway.gateway import Gateway
from turnlog_gateway.web.server import serve


def run(args: Namespace) -> None:
    settings = settings_from(args)
    limits = Limits(**{name: value for name in GATEWAY_LIMITS if (value := getattr(args, name))})
    admission = {"sign_up": args.sign_up, "public_url": args.url, "origins": origins_from(args)}
    gateway = partial(Gateway, settings, limits, bundle_contents, handlers=handler_for, **admission)
    run_service(lambda stop: serve(gateway(), args.host, args.http_port, stop), "gateway", args)

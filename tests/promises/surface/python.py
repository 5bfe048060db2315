"""Public names, their signatures and members, and the fields of what they return."""

import dataclasses
import inspect
import re
import typing
from importlib import import_module
from inspect import Parameter

import msgspec

from tests.promises.releases import PROJECT, ROOT
from turnlog import Game

PACKAGES = sorted(path.parent.name for path in ROOT.glob("services/*/__init__.py"))
PUBLIC = [
    *("turnlog", "turnlog.conformance", "turnlog.drawing", "turnlog.tournament_messages"),
    "turnlog.history",
    *PACKAGES,
]
# These take or give the library's inner types, and serve its own services.
INNER_MEMBERS = {"bus", "encoded_records", "first_line", "from_lines"}
INNER_ARGUMENTS = {"handler", "signer", "outages", "progress", "encoded", "each_read"}

_BY_PLACE = (Parameter.POSITIONAL_ONLY, Parameter.POSITIONAL_OR_KEYWORD)
_BY_NAME = (Parameter.POSITIONAL_OR_KEYWORD, Parameter.KEYWORD_ONLY)
_STARS = {Parameter.VAR_POSITIONAL: "*", Parameter.VAR_KEYWORD: "**"}


def surface():
    yield (
        "package",
        {"has": sorted({*PROJECT["optional-dependencies"], *PROJECT["scripts"]} - {"dev"})},
    )
    modules = map(import_module, PUBLIC)
    names = {f"{m.__name__}.{name}": getattr(m, name) for m in modules for name in m.__all__}
    named = {thing for thing in names.values() if isinstance(thing, type)}
    for subject, thing in names.items():
        if isinstance(thing, Game):
            has = [*(f"rules {n}" for n in thing.rules), *(f"bot:{bot}" for bot in thing.bots)]
            has += [f"importer {each.source}" for each in thing.importers]
            yield subject, {"name": thing.name, "values": list(thing.seats), "has": has}
        elif isinstance(thing, type):
            yield from _class(subject, thing, named)
        elif inspect.isroutine(thing) or hasattr(thing, "__wrapped__"):
            yield from _function(subject, thing, named)
        else:
            yield subject, {}


def _class(subject, kind, named):
    bases = [base for base in kind.__mro__[1:-1] if base in named or issubclass(base, Exception)]
    if bases:
        yield f"{subject} (bases)", {"has": [base.__name__ for base in bases]}
    if inspect.isabstract(kind):
        yield f"{subject} (to override)", {"needs": sorted(kind.__abstractmethods__)}
    if not issubclass(kind, Exception) or inspect.isfunction(kind.__init__):
        yield f"{subject}()", _signature(kind)
    yield from _members(subject, kind, named)


def _members(subject, kind, named):
    members = {}
    for base in reversed([each for each in kind.__mro__ if _is_ours(each)]):
        members |= dict.fromkeys(inspect.get_annotations(base)) | vars(base)
        if not dataclasses.is_dataclass(base) and inspect.isfunction(vars(base).get("__init__")):
            members |= dict.fromkeys(re.findall(r"self\.(\w+) =", inspect.getsource(base.__init__)))
    protocols = {"__len__", "__aenter__", "__aexit__"}
    public = sorted(n for n in members.keys() - INNER_MEMBERS if n[0] != "_" or n in protocols)
    yield subject, {"has": public}
    for name in public:
        member = getattr(members[name], "__func__", members[name])
        if name[0] != "_" and inspect.isfunction(member):
            yield from _function(f"{subject}.{name}", member, named)
    if issubclass(kind, msgspec.Struct):
        for field in msgspec.structs.fields(kind):
            yield from _reached(f"{subject}.{field.name}", field.type, named)


def _function(subject, function, named):
    call = "await" if inspect.iscoroutinefunction(function) else "plain"
    yield f"{subject}()", {"call": call, **_signature(function)}
    yield from _reached(f"{subject}()", inspect.signature(function).return_annotation, named)


def _reached(subject, annotation, named):
    """A struct with no public name of its own is known by the way to it."""
    if isinstance(annotation, type) and issubclass(annotation, msgspec.Struct):
        if annotation not in named:
            yield from _members(f"{subject} ->", annotation, named | {annotation})
    else:
        for argument in typing.get_args(annotation):
            yield from _reached(subject, argument, named)


def _signature(thing):
    own = [p for p in inspect.signature(thing).parameters.values() if p.name not in ("self", "cls")]
    given = [p for p in own if p.name not in INNER_ARGUMENTS]
    return {
        "order": [p.name for p in given if p.kind in _BY_PLACE],
        "takes": [_STARS.get(p.kind, p.name) for p in given if p.kind in (*_BY_NAME, *_STARS)],
        "needs": [p.name for p in own if p.default is p.empty and p.kind not in _STARS],
    }


def _is_ours(kind):
    return kind.__module__.startswith("turnlog")

"""The public surface as {subject: {aspect: value}}, and what counts as breaking it."""

import json

from tests.promises.releases import lost
from tests.promises.surface import command_line, messages, python

FILE = "surface.json"


def _dropped(then, now):
    return [each for each in then if each not in (now or ())]


def _gained(then, now):
    return _dropped(now or (), then)


# Aspect -> (what says that it is broken, how to put that). Any other aspect must stay the same.
_RULES = {
    "has": (_dropped, "no longer has"),
    "takes": (_dropped, "no longer takes"),
    "always": (_dropped, "no longer always has"),
    "values": (_dropped, "no longer has the values"),
    "needs": (_gained, "now needs"),
    "gives": (_gained, "now also gives"),
    "limits": (_gained, "is now limited by"),
    "order": (lambda then, now: (now or [])[: len(then)] != then and then, "no longer starts with"),
}
_FLOORS = ("minimum", "exclusiveMinimum", "minLength", "minItems")
_CEILINGS = ("maximum", "exclusiveMaximum", "maxLength", "maxItems")


def current():
    found = {}
    for part in (python.surface, command_line.surface, messages.schemas, messages.routes):
        for subject, aspects in part():
            found.setdefault(subject, {}).update(aspects)
    return json.loads(json.dumps(found))


def broken(then, now):
    """Each promise of `then` that `now` does not keep, in words."""
    breaks = []
    for subject, aspects in then.items():
        if subject not in now:
            # The untyped fields of an object that is given may get names and types.
            if not (subject.endswith("[]") and aspects == {"gives": messages.ANY}):
                breaks.append(f"{subject} is gone")
            continue
        for aspect, old in aspects.items():
            if fault := _fault(aspect, old, now[subject].get(aspect)):
                breaks.append(f"{subject} {fault}")
    return breaks


def _fault(aspect, old, new):
    if aspect in _RULES:
        check, words = _RULES[aspect]
        return (found := check(old, new)) and f"{words} {', '.join(map(str, found))}"
    if aspect in _FLOORS:
        kept = new is None or new <= old
    elif aspect in _CEILINGS:
        kept = new is None or new >= old
    elif aspect == "default":
        kept = not lost(old, {} if new is None and old == {} else new)  # `{}` goes without saying.
    else:
        kept = new == old or (aspect == "pattern" and new is None)
    return not kept and f"had {aspect} {old!r}, and has {new!r}"


def read(release, file=FILE):
    return json.loads((release / file).read_text("utf-8"))


def write(release, found, file=FILE):
    """A line for each subject, so that a change reads well in a diff."""
    lines = [f"{json.dumps(subject)}: {json.dumps(found[subject])}" for subject in sorted(found)]
    release.mkdir(parents=True, exist_ok=True)
    (release / file).write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")

"""SVG elements as strings. Attribute values are escaped here; children must be markup already."""

from html import escape

Value = str | float | None


def number(value: float) -> str:
    return f"{round(value, 2) + 0:g}"


def tag(name: str, /, *children: str, **attributes: Value) -> str:
    """An element. `stroke_width=2` gives `stroke-width="2"`, and None leaves an attribute out."""
    written = "".join(
        f' {key.replace("_", "-")}="{escape(value) if isinstance(value, str) else number(value)}"'
        for key, value in attributes.items()
        if value is not None
    )
    inside = "".join(children)
    return f"<{name}{written}>{inside}</{name}>" if inside else f"<{name}{written}/>"


def _transform(x: float, y: float, scale: float, turn: float) -> str | None:
    parts = (
        f"translate({number(x)} {number(y)})" if x or y else "",
        f"scale({scale:.4g})" if scale != 1 else "",
        f"rotate({number(turn)})" if turn else "",
    )
    return "".join(parts) or None


def group(x: float, y: float, /, *children: str, scale: float = 1, **attributes: Value) -> str:
    """Children drawn with their origin at (x, y)."""
    return tag("g", *children, transform=_transform(x, y, scale, 0), **attributes)


def use(
    shape: str, x: float, y: float, /, scale: float = 1, turn: float = 0, **attributes: Value
) -> str:
    """One of the shapes given to `sheet`, with its origin at (x, y), turned in degrees."""
    if scale == 1 and not turn:
        return tag("use", href=f"#{shape}", x=x or None, y=y or None, **attributes)
    return tag("use", href=f"#{shape}", transform=_transform(x, y, scale, turn), **attributes)


def box(x: float, y: float, width: float, height: float, /, **attributes: Value) -> str:
    """A rectangle, with round corners unless `rx` says otherwise."""
    place: dict[str, Value] = {"x": x or None, "y": y or None, "width": width, "height": height}
    return tag("rect", **(place | {"rx": 5} | attributes))


def pickable(key: str | None, /, *children: str) -> str:
    """Marks what a click on it picks: a `Step.key`. With None, just the children."""
    return "".join(children) if key is None else tag("g", *children, data_pick=key)


def ring(x: float, y: float, width: float, height: float, ink: str, weight: float = 3) -> str:
    """Outlines a rectangle. A white edge sets it off from any colour, its own included."""
    edge = box(x, y, width, height, stroke="#fff", stroke_width=weight * 1.8)
    return tag("g", edge, box(x, y, width, height, stroke=ink, stroke_width=weight), fill="none")

"""Charts as files: PNG, SVG, or a page that needs no network."""

import html
import json
import re
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import altair as alt
import vl_convert

from sqleval.errors import Error
from sqleval.plot.style import THEME, Chart

VERSION = "_".join(alt.SCHEMA_VERSION.split(".")[:2])
# Vega compiles its expressions with eval. Nothing may be fetched.
POLICY = (
    "default-src 'none'; script-src 'unsafe-inline' 'unsafe-eval'; style-src 'unsafe-inline'; "
    "img-src data:"
)
FLUID = {"width": "container", "autosize": {"type": "fit-x", "contains": "padding"}}
ON_A_PAGE = THEME | {
    "background": None,
    "legend": THEME["legend"] | {"orient": "bottom", "direction": "vertical"},
}
PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>{css}</style>
<main>
<h1>{heading}</h1>
<p>{notes}</p>
<div id="chart" class="chart"></div>
</main>
<script type="application/json" id="spec">{spec}</script>
<script>{vega}</script>
<script>{script}</script>
</html>
"""


def format_of(path: Path) -> str:
    if (suffix := path.suffix.lower()) not in (".png", ".svg", ".html"):
        raise Error(f"No kind of chart fits {path}. End it in .png, .svg or .html.")
    return suffix[1:]


def render(chart: Chart, format: str) -> str | bytes:
    spec = chart.to_dict(validate=False) | {"config": THEME, "padding": 12}
    if format == "png":
        return vl_convert.vegalite_to_png(spec, vl_version=VERSION, scale=2)
    if format == "svg":
        return vl_convert.vegalite_to_svg(spec, vl_version=VERSION)
    spec["config"] = ON_A_PAGE
    title = spec.pop("title")  # The page shows it, as text there can wrap.
    heading, notes = title["text"], title.get("subtitle", [])
    if isinstance(spec.get("width"), int):  # Only a lone panel has a width in pixels.
        spec |= FLUID
    return PAGE.format(
        policy=POLICY,
        title=html.escape(": ".join([heading, *notes[:1]])),
        heading=html.escape(heading),
        notes=html.escape("\n".join(notes)),
        css=css() + _asset("alone.css"),
        vega=vega(),
        spec=script_json(spec),
        script=_asset("alone.js"),
    )


def css() -> str:
    return _asset("colours.css")


def _asset(name: str) -> str:
    return (files("sqleval.plot") / name).read_text(encoding="utf-8")


@cache
def vega() -> str:
    """Returns the script that defines vegaEmbed."""
    bundle = vl_convert.javascript_bundle(None, vl_version=VERSION)  # type: ignore[arg-type]
    return re.sub(r"<(?=/script|!--)", r"\\x3C", bundle, flags=re.I)


def script_json(value: Any) -> str:
    """Returns JSON that cannot end the script element that holds it."""
    text = json.dumps(value, ensure_ascii=False, allow_nan=False, separators=(",", ":"))
    return text.replace("<", "\\u003c")

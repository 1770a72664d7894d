"""A display as HTML for a notebook. It sets no colour, so that it suits a light or dark theme."""

from html import escape

from sqleval.tables.display import Display, Grid, Hidden

ROOM = 140  # about how many characters fit across a notebook's page


def as_html(display: Display, for_all: str) -> str:
    """`for_all` is the sentence that says how to get the rows that are not shown."""
    parts = []
    for part in display.parts:
        if isinstance(part, Grid):
            parts.append(_table(part))
        elif words := (part.sentence(for_all) if isinstance(part, Hidden) else part).strip("\n"):
            parts.append(f'<p style="white-space: pre-wrap; margin: 0.6em 0">{escape(words)}</p>')
    # Without these classes, a notebook would typeset the text between two dollar signs.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def _table(grid: Grid) -> str:
    def cell(text: str, row: int, column: int) -> str:
        tag = "th" if row < grid.header or column < grid.fixed else "td"
        side = "left" if column in grid.left else "right"
        return f'<{tag} style="text-align: {side}; white-space: pre">{escape(text)}</{tag}>'

    rows = [
        "<tr>" + "".join(cell(text, i, j) for j, text in enumerate(row)) + "</tr>"
        for i, row in enumerate(zip(*grid.cells, strict=True))
    ]
    head, body = "".join(rows[: grid.header]), "".join(rows[grid.header :])
    return f'<table style="margin-left: 0"><thead>{head}</thead><tbody>{body}</tbody></table>'

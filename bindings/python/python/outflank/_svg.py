"""A board as a picture. A square is one unit wide."""

COLOURS = {"X": "Black", "O": "White"}
FILLS = {"X": "#1a1d1f", "O": "#f8f7f2"}
FELT, FRAME, MARK = "#237a57", "#16573d", "#ffd24a"
# Radii.
DISC, DOT = 0.41, 0.09


def board(discs: dict[str, str], legal: list[str], last: str | None, caption: str) -> str:
    """`discs` has every square in order. Legal moves and the last one get a dot."""
    shapes = [f'<rect x="-1" y="-1" width="9" height="9.7" rx=".2" fill="{FRAME}"/>']
    for index, (square, disc) in enumerate(discs.items()):
        y, x = divmod(index, 8)
        corner = f'x="{x - 0.48:.2f}" y="{y - 0.48:.2f}"'
        shapes.append(f'<rect {corner} width=".96" height=".96" fill="{FELT}"/>')
        if disc in FILLS:
            shapes.append(_circle(x, y, DISC, FILLS[disc]))
        if square == last or square in legal:
            shapes.append(_circle(x, y, DOT, MARK if square == last else FRAME))
        if x == y:
            shapes += [_text(x, -0.64, square[0]), _text(-0.74, y + 0.11, square[1])]
    shapes.append(_text(3.5, 8.2, caption))
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="-1 -1 9 9.7" width="324" role="img" '
        f'font-family="sans-serif" font-size=".34" text-anchor="middle"><title>{caption}</title>'
        f"{''.join(shapes)}</svg>"
    )


def _circle(x: int, y: int, radius: float, fill: str) -> str:
    return f'<circle cx="{x}" cy="{y}" r="{radius}" fill="{fill}"/>'


def _text(x: float, y: float, text: str) -> str:
    return f'<text x="{x:.2f}" y="{y:.2f}" fill="{FILLS["O"]}">{text}</text>'

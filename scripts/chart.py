#!/usr/bin/env python3
"""Draws the output of `vyre-bench --json` as SVG: vyre beside its peers and one CPU core."""
import json
import math
import sys
from typing import Any

LEFT, WIDTH, ROW, TOP = 190, 600, 18, 56
LEAST, MOST = 0.01, 10_000
COLOURS = {"vyre": "#0072b2", "the vendor's library": "#e69f00", "one CPU core": "#777777"}


def place(rate: float) -> float:
    return LEFT + WIDTH * math.log(max(rate, LEAST) / LEAST) / math.log(MOST / LEAST)


def mark(series: str, x: float, y: float) -> str:
    radius = 3 if series == "vyre" else 5
    return f'<circle cx="{x:.1f}" cy="{y}" r="{radius}" fill="{COLOURS[series]}"/>'


def draw_row(result: dict[str, Any], peer: dict[str, Any], y: int) -> list[str]:
    times = {"one CPU core": result.get("cpu_seconds"), "the vendor's library": peer.get("seconds"),
             "vyre": result["seconds"]}
    places = {series: place(1e-9 * result["units"] / seconds)
              for series, seconds in times.items() if seconds}
    return [f'<text x="{LEFT - 8}" y="{y + 4}" text-anchor="end">{result["name"]}</text>',
            f'<path d="M{LEFT} {y}H{max(places.values()):.1f}" stroke="#ccc"/>',
            *(mark(series, x, y) for series, x in places.items())]


def draw(report: dict[str, Any]) -> str:
    results = {result["name"]: result for result in report["results"]}
    names = [name for name in results if not name.endswith(".peer")]
    bottom = TOP + ROW * len(names)
    lines = [f'<svg xmlns="http://www.w3.org/2000/svg" width="{LEFT + WIDTH + 40}" '
             f'height="{bottom + 24}" font-family="sans-serif" font-size="12">',
             '<rect width="100%" height="100%" fill="white"/>',
             f'<text x="{LEFT}" y="16">Billions of units each second on {report["device"]}</text>']
    for position, series in enumerate(COLOURS):
        x = LEFT + 160 * position
        lines += [mark(series, x + 5, 32), f'<text x="{x + 14}" y="36">{series}</text>']
    for power in range(round(math.log10(LEAST)), round(math.log10(MOST)) + 1):
        tick = f"{place(10 ** power):.1f}"
        lines += [f'<path d="M{tick} {TOP - 10}V{bottom}" stroke="#eee"/>',
                  f'<text x="{tick}" y="{bottom + 14}" text-anchor="middle">{10 ** power:,}</text>']
    for row, name in enumerate(names):
        lines += draw_row(results[name], results.get(name + ".peer", {}), TOP + ROW * row)
    return "\n".join([*lines, "</svg>"])


if __name__ == "__main__":
    print(draw(json.load(sys.stdin)))

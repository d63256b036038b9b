"""Write a CSV file as one self-contained HTML page."""
from __future__ import annotations

import argparse
import csv
import html
import io
import sys
from pathlib import Path

STYLE = """
:root { color-scheme: light dark; font-family: system-ui, sans-serif }
body { margin: 2rem auto; max-width: 60rem; padding: 0 1rem }
table { border-collapse: collapse; width: 100% }
th, td { border-bottom: 1px solid #8886; padding: .4rem .8rem; text-align: left }
.number { font-variant-numeric: tabular-nums; text-align: right }
"""


def read_rows(path: Path) -> list[list[str]]:
    text = path.read_text(encoding="utf-8-sig")
    separator = max(",;\t", key=text.partition("\n")[0].count)
    rows = [row for row in csv.reader(io.StringIO(text), delimiter=separator) if any(row)]
    width = max(map(len, rows), default=0)
    return [row + [""] * (width - len(row)) for row in rows]


def is_numeric(cells: list[str]) -> bool:
    try:
        return bool([float(cell) for cell in cells if cell.strip()])
    except ValueError:
        return False


def render(title: str, header: list[str], rows: list[list[str]], numeric: list[bool]) -> str:
    def line(tag: str, cells: list[str]) -> str:
        classes = [' class="number"' if number else "" for number in numeric]
        return "<tr>" + "".join(f"<{tag}{c}>{html.escape(cell)}</{tag}>" for c, cell in zip(classes, cells)) + "</tr>\n"

    return (
        '<!doctype html>\n<meta charset="utf-8">\n<meta name="viewport" content="width=device-width">\n'
        f"<title>{html.escape(title)}</title>\n<style>{STYLE}</style>\n<h1>{html.escape(title)}</h1>\n"
        f"<table>\n<thead>{line('th', header)}</thead>\n<tbody>\n{''.join(line('td', row) for row in rows)}</tbody>\n</table>\n"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("csv", type=Path)
    parser.add_argument("--output", type=Path, required=True)
    parser.add_argument("--title")
    parser.add_argument("--sort", metavar="COLUMN")
    parser.add_argument("--descending", action="store_true")
    args = parser.parse_args()
    try:
        table = read_rows(args.csv)
    except (OSError, UnicodeDecodeError, csv.Error) as error:
        sys.exit(f"cannot read {args.csv}: {error}")
    if not table:
        sys.exit(f"{args.csv} is empty; its first row must name the columns")
    header, *rows = table
    numeric = [is_numeric([row[i] for row in rows]) for i in range(len(header))]
    if args.sort:
        if args.sort not in header:
            sys.exit(f"there is no column {args.sort!r}; the columns are {', '.join(header)}")
        i = header.index(args.sort)
        rows.sort(key=lambda row: float(row[i].strip() or "-inf") if numeric[i] else row[i].casefold(), reverse=args.descending)
    args.output.parent.mkdir(parents=True, exist_ok=True)
    args.output.write_text(render(args.title or args.csv.stem, header, rows, numeric), encoding="utf-8")
    print(f"{args.output}: {len(rows)} rows")


if __name__ == "__main__":
    main()

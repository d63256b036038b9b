"""Write the settings of a YAML file as a Markdown table."""
import argparse
import json
from collections.abc import Iterator
from pathlib import Path

import yaml


def rows(value: object, key: str = "") -> Iterator[str]:
    if isinstance(value, dict):
        for name, inner in value.items():
            yield from rows(inner, f"{key}.{name}".lstrip("."))
    else:
        yield f"| `{key}` | {type(value).__name__} | `{json.dumps(value, default=str)}` |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("config", type=Path)
    parser.add_argument("--output", type=Path, default=Path("settings.md"))
    args = parser.parse_args()
    table = list(rows(yaml.safe_load(args.config.read_text(encoding="utf-8"))))
    args.output.parent.mkdir(parents=True, exist_ok=True)
    args.output.write_text("\n".join(["| Setting | Type | Value |", "|---|---|---|", *table, ""]), encoding="utf-8")
    print(f"{args.output}: {len(table)} settings")


if __name__ == "__main__":
    main()

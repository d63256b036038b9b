"""Write release notes from commit subjects, with a summary that an agent supplies."""
from __future__ import annotations

import argparse
import json
import re
import shlex
import sys
from pathlib import Path
from typing import NoReturn

SUBJECT = re.compile(r"(?P<type>\w+)(?:\([^)]*\))?(?P<breaking>!)?: *(?P<text>.+)")
HEADINGS = {"breaking": "Breaking changes", "feat": "New", "perf": "Faster", "fix": "Fixed"}
SCHEMA = {
    "envelope": {"ok": "boolean", "data": {"path": "string", "changes": "integer"}, "error": {"message": "string"}},
    "exit_codes": {"0": "ok", "2": "to_agent", "3": "validation"},
}


def finish(code: int, output: object) -> NoReturn:
    print(json.dumps(output))
    sys.exit(code)


def refuse(message: str) -> NoReturn:
    finish(3, {"ok": False, "data": None, "error": {"message": message}})


def read(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig").strip()
    except (OSError, UnicodeDecodeError) as error:
        refuse(f"cannot read {path}: {error}")


def start(commits: Path, version: str, out: Path) -> NoReturn:
    changes: dict[str, list[str]] = {}
    for match in filter(None, map(SUBJECT.match, read(commits).splitlines())):
        heading = HEADINGS.get("breaking" if match["breaking"] else match["type"].lower())
        if heading:
            changes.setdefault(heading, []).append(match["text"])
    if not changes:
        refuse(f"{commits} has no feat, fix, perf or breaking commit")
    out.mkdir(parents=True, exist_ok=True)
    (out / "draft.json").write_text(json.dumps({"version": version, "changes": changes}), encoding="utf-8")
    resume = shlex.join(["python3", str(Path(__file__).resolve()), "--resume", str(out)])
    finish(2, {"to_agent": "Write the summary.", "changes": changes, "summary_file": str(out / "summary.txt"), "resume_cmd": resume})


def resume(out: Path) -> NoReturn:
    draft, summary = json.loads(read(out / "draft.json")), read(out / "summary.txt")
    if not summary:
        refuse(f"{out / 'summary.txt'} is empty; write the summary there")
    parts = [f"# Version {draft['version']}", summary]
    for heading in filter(draft["changes"].get, HEADINGS.values()):
        parts += [f"## {heading}", "\n".join(f"- {text[0].upper()}{text[1:]}" for text in draft["changes"][heading])]
    notes = out / "RELEASE_NOTES.md"
    notes.write_text("\n\n".join(parts) + "\n", encoding="utf-8")
    finish(0, {"ok": True, "data": {"path": str(notes), "changes": sum(map(len, draft["changes"].values()))}, "error": None})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("commits", nargs="?", type=Path)
    parser.add_argument("--version")
    parser.add_argument("--out", type=Path, default=Path("out"))
    parser.add_argument("--resume", type=Path, metavar="DIR")
    parser.add_argument("--schema", action="store_true")
    args = parser.parse_args()
    if args.schema:
        finish(0, SCHEMA)
    if args.resume:
        resume(args.resume.resolve())
    if not (args.commits and args.version):
        refuse("give a file of commit subjects and --version")
    start(args.commits, args.version, args.out.resolve())


if __name__ == "__main__":
    main()

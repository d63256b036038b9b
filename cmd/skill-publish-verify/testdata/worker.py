"""A scripted agent for check and gate. It answers with the text of its guidance, and logs what it was given."""
import json
import os
import sys
from pathlib import Path

task = json.loads(Path(os.environ["SKILL_VERIFY_TASK"]).read_text())
given, work = task["input"], Path(os.environ["WORK"])
files = sorted(str(p) for p in Path(".").rglob("*") if not p.is_dir())
with open(work / (task["role"] + ".log"), "a") as log:
    log.write(json.dumps({"input": given, "files": files, "prompt": sys.stdin.read(), "model": os.environ["SKILL_VERIFY_MODEL"]}) + "\n")

if task["role"] == "judge":
    if (work / "bad_judge").exists():
        print('{"criteria": [{"index": 0, "score": 7}]}')
        sys.exit()
    seen = json.dumps(given["changed_files"])
    scores = [{"index": i, "score": int(c["criterion"] in seen), "rationale": "<i>Looked.</i>"} for i, c in enumerate(given["rubric"])]
    print("Here you are:\n```json\n" + json.dumps({"criteria": scores[::-1]}) + "\n```")
else:
    text = "".join(Path(name).read_text() for name in files if name.endswith((".md", ".bin")))
    if "flaky" in text and given["trial"] % 2 == 0:
        text = ""
    Path("answer.txt").write_text(text)
    print("Done.")

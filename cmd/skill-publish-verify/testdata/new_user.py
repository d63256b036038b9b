"""A scripted agent for both briefs. A file in $WORK/faults/ named after a role lists what goes wrong in its next calls."""
import json
import os
import subprocess
import sys
import time
from pathlib import Path

task = json.loads(Path(os.environ["SKILL_VERIFY_TASK"]).read_text())
brief, role, prompt = task["input"], task["role"], sys.stdin.read()
work = Path(os.environ["WORK"])
with open(work / "calls", "a") as log:
    print(role, brief["demand"], "corrected" if "was not accepted" in prompt else "fresh", file=log)

script = work / "faults" / role
fault, *rest = (script.read_text().split() if script.exists() else []) or ["none"]
if script.exists():
    script.write_text(" ".join(rest))

if role == "run":
    has_script = Path("skill/make.py").exists()
    done = not has_script or subprocess.call(brief["exec_cmd"] + " python3 skill/make.py", shell=True) == 0
    record = {"artifacts": ["out"] if Path("out").exists() else [], "answer": os.environ.get("MY_API_KEY", "Done."), "outcome": "done" if done else "failed"}
    text = json.dumps(record)
else:
    text = "".join(f"## {section}\n\n<b>Fine</b>.\n\n" for section in brief["report_required_sections"])

if fault == "hang":
    time.sleep(60)
elif fault == "kill":
    os.kill(int((work / "runner").read_text()), 9)
    time.sleep(60)
elif fault.isdigit():
    print("It broke.", file=sys.stderr)
    sys.exit(int(fault))
elif fault != "silent":
    Path(task["output_file"]).write_text("{" if fault == "garbage" else text)

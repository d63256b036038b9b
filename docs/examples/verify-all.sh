#!/bin/sh
# Usage: verify-all.sh CASE_DIR AGENT [ARG...]
# Verifies each case in a job of its own. AGENT reads a prompt on stdin.
# Prints an envelope for each case, names each job on stderr, and exits 1 unless all of them pass.
set -u
cases=$1
shift

field() { python3 -c 'import json, sys; print(json.load(sys.stdin)[sys.argv[1]])' "$1"; }
describe() {
  skill-publish-verify status "$1" --json | python3 -c '
import json, sys
job = json.load(sys.stdin)["data"]["jobs"][0]
print("{work_dir}: skill {skill}, case {case}:".format(**job), job["verdict"] or job["state"])'
}

failed=0
for case in "$cases"/*.json; do
  job=
  line=$(skill-publish-verify "$case" --strict)
  status=$?
  # A case has two hand-offs. The limit stops an agent that never delivers.
  for _ in 1 2; do
    [ "$status" = 2 ] || break
    job=$(printf %s "$line" | field work_dir)
    brief=$(printf %s "$line" | field brief_path)
    printf 'Read the brief in %s and do what it says. I will run the resume command.\n' "$brief" | "$@" >&2
    line=$(skill-publish-verify --resume "$job")
    status=$?
  done
  [ -z "$job" ] || describe "$job" >&2
  printf '%s\n' "$line"
  [ "$status" = 0 ] || failed=1
done
exit "$failed"

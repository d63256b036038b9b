#!/usr/bin/env bash
# Runs lint, smoke and the replays, each whatever became of the others. action.yml sets the VERIFY_ variables.
set -uo pipefail

reports=$RUNNER_TEMP/skill-verify/reports
baseline=.skill-verify-baseline.json
failed=()

stop() {
  echo "::error title=skill-publish-verify::$1"
  exit 3
}

# tell shows fixed words as an annotation of the given level, and in the summary.
tell() {
  echo "::$1 title=skill-publish-verify::${*:2}"
  printf '\n> %s\n\n' "${*:2}" >>"$GITHUB_STEP_SUMMARY"
}

# find_base prints the commit that the change is compared with. It fails if the history does not reach it.
find_base() {
  local candidates=("$VERIFY_BASE_SHA") candidate
  # The event's commit can be older than the one that a pull request was merged with for this run.
  if [[ -n ${GITHUB_BASE_REF:-} ]]; then
    candidates=("refs/remotes/origin/$GITHUB_BASE_REF" "$VERIFY_BASE_SHA")
  fi
  for candidate in "${candidates[@]}"; do
    git merge-base --end-of-options "$candidate" HEAD 2>/dev/null && return
  done
  return 1
}

# deepen gets the history that a checkout without fetch-depth: 0 lacks.
deepen() {
  [[ $(git rev-parse --is-shallow-repository) == true ]] &&
    GIT_TERMINAL_PROMPT=0 git fetch --quiet --no-tags --unshallow origin \
      '+refs/heads/*:refs/remotes/origin/*' "$(git rev-parse HEAD)"
}

# adds_baseline succeeds for the change that init made, which has every skill checked for the first time.
adds_baseline() {
  [[ -n $base ]] && git cat-file -e "HEAD:$baseline" 2>/dev/null && ! git cat-file -e "$base:$baseline" 2>/dev/null
}

can_seal() { bwrap --unshare-all --ro-bind / / true 2>/dev/null; }

# prepare_sandbox changes only a machine that GitHub throws away afterwards. On any other, smoke says what is lacking.
prepare_sandbox() {
  if can_seal || [[ ${RUNNER_ENVIRONMENT:-} != github-hosted || ${RUNNER_OS:-} != Linux ]]; then
    return
  fi
  if ! command -v bwrap >/dev/null; then
    sudo apt-get update -qq
    sudo apt-get install -qq -y --no-install-recommends bubblewrap >/dev/null
  fi
  # Ubuntu 24.04's AppArmor gives a user namespace no capabilities, so bubblewrap cannot set one up.
  can_seal || sudo sysctl -q -w kernel.apparmor_restrict_unprivileged_userns=0
}

# without_repeats drops the annotations that an earlier part printed: smoke finds again what lint found.
without_repeats() {
  ANNOTATIONS=$reports/annotations awk '
    BEGIN { file = ENVIRON["ANNOTATIONS"]; while ((getline line < file) > 0) seen[line]; close(file) }
    /^::/ { if ($0 in seen) next; print >> file }
    { print }'
}

# part runs one command of the program, and returns its status.
part() {
  local command=$1 status
  shift
  printf '\n== %s\n' "$command"
  skill-publish-verify "$command" --github ${since[@]+"${since[@]}"} \
    --markdown "$reports/$command.md" --html "$reports/$command.html" --junit "$reports/$command.xml" "$@" |
    without_repeats
  status=$?
  if [[ -s $reports/$command.md ]]; then
    # GitHub drops a step's whole summary if it has more than 1 MiB.
    LC_ALL=C awk '(size += length + 1) > 300000 { print "\nThe log has the rest."; exit } { print }' \
      "$reports/$command.md" >>"$GITHUB_STEP_SUMMARY"
  elif ((status != 0)); then
    tell error "$command could not be run; the log says why."
  fi
  if ((status != 0)) && [[ $command != lint && -s $reports/$command.md ]] && adds_baseline; then
    tell warning "What $command found does not fail this change, which adds the baseline. It will fail later ones."
  elif ((status != 0)); then
    failed+=("$command")
  fi
  return "$status"
}

# recorded_cases prints the cases that have a recording, each ended by a NUL.
recorded_cases() {
  local recording file
  git ls-files -z --full-name -- \
    ':(glob)**/verify.cases/recordings/*.json' ':(top,glob)verify.cases/recordings/*.json' |
    while IFS= read -r -d '' recording; do
      file=$(git rev-parse --show-cdup)${recording%/recordings/*}/${recording##*/}
      [[ -f $file ]] && printf '%s\0' "$file"
    done
}

for value in "$VERIFY_CHANGED_ONLY" "$VERIFY_SMOKE" "$VERIFY_REPLAY"; do
  [[ $value == true || $value == false ]] || stop "changed-only, smoke and replay must each be true or false."
done
cd -- "$VERIFY_PATH" 2>/dev/null ||
  stop "The input path names no folder. Give one from the workspace, after actions/checkout."
git rev-parse --git-dir >/dev/null || stop "There is no repository here. Run actions/checkout before this action."
rm -rf "$reports"
mkdir -p "$reports"

base=
since=()
# A scheduled or manual run has no base, and the first push of a branch has one of zeros.
if [[ $VERIFY_BASE_SHA =~ [^0] ]]; then
  deepen
  base=$(find_base)
  if [[ $VERIFY_CHANGED_ONLY == true && -n $base ]]; then
    since=(--changed-since "$base")
  elif [[ $VERIFY_CHANGED_ONLY == true ]]; then
    tell notice "Every skill is checked, since the history does not reach the base." \
      "Unless this is a forced push, give actions/checkout fetch-depth: 0."
  fi
fi

cases=()
if [[ $VERIFY_REPLAY == true ]]; then
  while IFS= read -r -d '' file; do cases+=("$file"); done < <(recorded_cases)
fi

part lint .
if [[ $VERIFY_SMOKE == true ]] || ((${#cases[@]})); then
  prepare_sandbox
fi
if [[ $VERIFY_SMOKE == true ]] && ! part smoke . && [[ -s $reports/smoke.md ]]; then
  tell notice "If a fault is older than this change, accept it with" \
    "\`skill-publish-verify smoke . --update-baseline\`, and commit $baseline."
fi
if ((${#cases[@]})); then
  part suite --replay -- "${cases[@]}"
fi

if ((${#failed[@]})); then
  printf '\nDid not pass: %s\n' "${failed[*]}"
  exit 1
fi

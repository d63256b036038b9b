# Reports the start and the status of a bash script, as the lines that lang/hook.go describes.
# It uses only builtins, and its own output goes nowhere, so "set -x" does not show it.
#
# Before version 4, a trap on EXIT can turn a failure into a success. For inline code, one would keep bash from
# replacing itself with the last command.
{
    if [[ ${BASH_VERSINFO[0]} -ge 4 && $- != *[cs]* && -w ${SKILL_VERIFY_REPORT-} ]]; then
        # Sets text to its arguments as JSON strings, with commas between.
        _skill_verify_quote() {
            local word name IFS=' '
            text=
            for word in "${@:1:200}"; do
                for name in ${SKILL_VERIFY_SECRETS-}; do
                    [[ -z ${!name-} ]] || word=${word//"${!name}"/"[redacted:$name]"}
                done
                word=${word:0:2000}
                word=${word//\\/\\\\}
                word=${word//\"/\\\"}
                text+=${text:+,}\"${word//[[:cntrl:]]/ }\"
            done
        }

        _skill_verify_start() {
            local text record="\"language\":\"shell\",\"parent\":$PPID"
            _skill_verify_quote "$BASH"
            record+=",\"program\":$text"
            _skill_verify_quote "$PWD"
            record+=",\"dir\":$text"
            _skill_verify_quote "$0"
            record+=",\"script\":$text"
            _skill_verify_quote "$0" "$@"
            record+=",\"args\":[$text]"
            _skill_verify_quote "$@"
            builtin printf '{"pid":%d,"start":{%s,"script_args":[%s]}}\n' $$ "$record" "$text"
        }

        # The trap also runs when a signal kills the script, and then has the status of whatever came before.
        _skill_verify_end() {
            local unsure=true
            [[ $1 == 1 && $2 != exit* && $- != *e* ]] || unsure=false
            builtin printf '{"pid":%d,"end":{"exit_code":%d,"unsure":%s}}\n' $$ "$1" $unsure
        }

        _skill_verify_start "$@" >>"$SKILL_VERIFY_REPORT" || :
        unset -f _skill_verify_start _skill_verify_quote
        trap '{ _skill_verify_end $? "$BASH_COMMAND" >>"${SKILL_VERIFY_REPORT-}" || :; } 2>/dev/null' EXIT
    fi
} 2>/dev/null

# Bash completion for fib, fibbench, fibretry and fibsim. Every word comes from the programs.
# shellcheck shell=bash

_fibretry_offer() {
    mapfile -t COMPREPLY < <(compgen -W "$1" -- "$cur")
}

# The names in the list under a heading of the help on standard input.
_fibretry_names() {
    sed -n "/^$1.*:\$/,/^\$/s/^  \([a-z]\)/\1/p" |
        awk -F '   *' '!/^(a|any) / { gsub(/,/, ""); for (i = 1; i < NF; i += 2) print $i }'
}

_fibretry_offer_policies() {
    local fibsim=${program%"${program##*/}"}fibsim
    _fibretry_offer "$({
        "$fibsim" schedule --help | _fibretry_names Policies
        "$fibsim" presets --csv | sed '1d; s/,.*//'
    } 2>/dev/null)"
    compopt -o nospace 2>/dev/null # keys may follow
}

# Fails unless the word before is an option that takes a value.
_fibretry_offer_value() {
    local line
    [[ $prev =~ ^--[a-z-]+$ ]] && line=$(grep -e "^  $prev [A-Z]" <<<"$help") || return 1
    case $line in
    '  --policy '*) _fibretry_offer_policies ;;
    '  --recovery '*)
        _fibretry_offer "$(_fibretry_names Recovery <<<"$help")"
        compopt -o nospace 2>/dev/null
        ;;
    '  --suite '*) _fibretry_offer "$(_fibretry_names Suites <<<"$help")" ;;
    "  $prev TARGET "*) _fibretry_offer "$(sed -n '/^Targets/{ /:$/n; s/^Targets are//; s/ or / /; s/[,.]//g; p; }' <<<"$help")" ;;
    '  --jitter '*) _fibretry_offer "$(sed 's/.*: //; s/,//g; s/ [0-9].*//' <<<"$line")" ;;
    "  $prev DIR "*) _filedir -d ;;
    "  $prev FILE "* | "  $prev OLD.csv "*) _filedir ;;
    *) # A help that spells out its choices: "a, b or c".
        if [[ $line =~ (\ \ |:\ )(([a-z]+,\ )*[a-z]+)\ or\ ([a-z]+) ]]; then
            _fibretry_offer "${BASH_REMATCH[2]//,/} ${BASH_REMATCH[4]}"
        fi
        ;;
    esac
    return 0
}

# Hands over to the completion of the command that fibretry runs, once the cursor has reached it.
_fibretry_offer_command() {
    local i word
    for ((i = 1; i < cword; i++)); do
        [[ ${words[i]} == -?* && ${words[i]} != -- ]] || break
        [[ $help != *"  ${words[i]} "[A-Z]* ]] || ((i++))
    done
    ((i < cword)) || [[ $i == "$cword" && ${words[i]} == [^-]* ]] || return 1
    [[ ${words[i]} != -- ]] || ((i++))

    # COMP_WORDS is also split at = and :, so count the same text off it.
    local before offset=0
    printf -v before %s "${words[@]:0:i}"
    for word in "${COMP_WORDS[@]}"; do
        [[ $before ]] || break
        before=${before#"$word"}
        ((offset += 1))
    done
    _command_offset "$offset"
    return 0
}

_fibretry() {
    local cur prev words cword help program=${1/#\~\//$HOME/} command=()
    _init_completion -n =: || return
    [[ ${program##*/} != fibsim || $cword == 1 || ${words[1]} == -* ]] || command=("${words[1]}")
    help=$("$program" "${command[@]}" --help 2>/dev/null) || return
    [[ ${program##*/} == fibretry ]] && _fibretry_offer_command && return
    if [[ $cur == --*=* ]]; then
        prev=${cur%%=*}
        cur=${cur#*=}
    fi
    _fibretry_offer_value && return

    case $cur:${help%%$'\n'*} in
    -*) ;;
    *'fibsim COMMAND'*) _fibretry_offer "$(_fibretry_names Commands <<<"$help")" && return ;;
    *' SPEC'*) _fibretry_offer_policies; return ;;
    *' FILE' | *' PATH...') _filedir; return ;;
    esac
    _fibretry_offer "$(sed -n 's/^  \(--[a-z-]*\) .*/\1/p' <<<"$help")"
}

complete -F _fibretry fib fibbench fibretry fibsim

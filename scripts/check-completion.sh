#!/usr/bin/env bash
# check-completion.sh FILE    tries an installed completion file, with the programs on PATH
# shellcheck source=/dev/null
source /usr/share/bash-completion/bash_completion
source "$1"
failures=0

# expect 'OFFERS' WORD...    with the words split as readline splits them
expect() {
    local wanted=$1 offered
    shift
    COMP_WORDS=("$@")
    COMP_CWORD=$(($# - 1))
    COMP_LINE=$*
    COMP_LINE=${COMP_LINE// = /=}
    COMP_LINE=${COMP_LINE// : /:}
    COMP_POINT=${#COMP_LINE}
    COMPREPLY=()
    _fibretry "$1" 2>/dev/null
    offered=$(printf '%s\n' "${COMPREPLY[@]}" | LC_ALL=C sort -u | paste -sd ' ')
    [[ $offered == "$wanted" ]] && return
    echo "'$COMP_LINE' offers '$offered', not '$wanted'" >&2
    failures=$((failures + 1))
}

mkdir -p outages-folder
touch outages.csv
expect '--help --hex' fib --he
expect 'matrix memoized' fib --algorithm m
expect 'word' fibbench --suite w
expect 'outages-folder' fibbench --out outa
expect 'outages-folder outages.csv' fibbench --baseline outa
expect 'schedule' fibsim s
expect 'explain export' fibsim ex
expect 'p-retry polly' fibsim export fixed --to p
expect 'tenacity' fibsim advise --for t
expect 'equal full none once' fibsim advise --jitter ''
expect '--find-cap' fibsim fleet --fi
expect '' fibsim run --fi
expect '' fibsim run --trials ''
expect 'contention outage' fibsim fleet --model ''
expect 'fbnotify fibonacci fixed' fibsim advise --policy f
expect 'grpc grpc-retry' fibsim run --policy = gr
expect 'lognormal loguniform' fibsim run --recovery log
expect 'kubelet' fibsim schedule ku
expect 'outages-folder outages.csv' fibsim history outa
expect 'outages-folder outages.csv' fibsim check outa
expect '--max-calls --max-time' fibsim check --m
expect 'linear linux-tcp list' fibretry --policy li
expect '--quiet' fibretry --policy fixed : base = 1s --q
expect 'fibbench' fibretry --quiet fibbe
expect '--hex' fibretry --policy fixed : base = 1s -- fib --hex
((failures == 0))

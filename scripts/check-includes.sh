#!/usr/bin/env bash
# check-includes.sh FILE...    refuses includes that go the wrong way, and cycles between modules
#
# Run it from the top of the checkout. A module is x.c with x.h. A public header belongs to its
# whole library, so it is in no cycle.
set -euo pipefail

# Who may include what: a folder (without its subfolders), one file, or a pattern. Beyond this, a
# file may include its own folder's headers, and whatever is outside the libraries may include fib.h
# and fibretry.h. A folder that is not listed gets nothing more.
RULES='
fib/numbers/cli     common common/cli
fib/retry/cli       common common/cli fib/retry/clock.h fib/retry/random.h

common/cli          common
common/report       common common/cli

sim/model           common common/cli
sim/model/random.h  fib/retry/random.h
sim/client          common sim/model
sim/events          common sim/model
sim/fleet           common sim/model sim/events
sim/traffic         common sim/model sim/events sim/client/histogram.h
sim/history*        common sim/model sim/history*
sim/targets*        common common/report/assets.h sim/model sim/targets*
sim/advice          common sim/model sim/targets sim/client sim/events sim/fleet sim/history
sim/compare         common sim/model sim/client sim/advice
sim/commands*       common common/* sim/*

bench               common common/* bench/*
bench/work.c        fib/numbers/algorithm.h
bench/baseline.c    sim/history*
bench/suites        common common/* bench sim/*
bench/report        common common/* bench

tests/*             *
'

is_public() {
    [[ $1 == fib/numbers/fib.h || $1 == fib/retry/fibretry.h ]]
}

may_include() { # FILE HEADER
    local who allowed what
    [[ ${1%/*} == "${2%/*}" ]] && return
    is_public "$2" && [[ ! ${1%/*} =~ ^fib/[a-z]+$ ]] && return
    # shellcheck disable=SC2053 # the table holds patterns
    while read -r who allowed; do
        [[ $1 == "$who" || ${1%/*} == $who ]] || continue
        for what in $allowed; do
            [[ $2 == "$what" || ${2%/*} == $what ]] && return
        done
    done <<<"$RULES"
    return 1
}

set -f # patterns are matched, never expanded
includes=$(grep -HnoE '^ *# *include *["<][^">]+' "$@" | sed -E 's/: *# *include *["<]/:/')
status=0
uses=
while IFS=: read -r file line header; do
    if [[ -f ${file%/*}/$header ]]; then
        header=${file%/*}/$header
        [[ $header != *..* ]] || header=$(realpath --relative-to=. "$header")
    fi
    [[ -f $header ]] || continue # not ours
    is_public "$header" || uses+="${file%.?} ${header%.?}"$'\n'
    if ! may_include "$file" "$header"; then
        echo "$file:$line: may not include $header; see $0" >&2
        status=1
    fi
done <<<"$includes"

if ! tsort <<<"$uses" >/dev/null; then
    echo 'The modules in each loop above include one another.' >&2
    status=1
fi
exit $status

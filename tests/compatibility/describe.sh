#!/usr/bin/env bash
# describe.sh TOPIC    prints what users can rely on, one fact a line
#
# It asks the programs on PATH and the libraries in $BUILT/lib, and writes into the current folder.
# release-1.0/TOPIC.txt is what it printed for that release.
set -euo pipefail
export LC_ALL=C

flags() {
    local command
    for command in fib fibbench fibretry 'fibsim '{run,advise,fleet,schedule,presets,libraries,history}; do
        $command --help | sed -En "s/^  (--[a-z-]+)( [^ ]+)?(  .*)?$/$command \1\2/p" |
            sed -E 's/(--[a-z-]+) .*/\1 VALUE/'
    done
    fibsim --help | sed -En 's/^  (--[a-z-]+).*/fibsim \1/p'
    fibbench --help | sed -En '/^Suites:/,/^$/s/^  ([a-z]+) .*/fibbench --suite \1/p'
}

presets() {
    fibsim presets --csv | sed -En '2,$s/^([^,]+),("([^"]*)"|([^,]*)),.*/\1 "\3\4"/p'
}

symbols() {
    local library
    for library in libfib libfibretry; do
        nm -Dj --defined-only "$BUILT/lib/$library".so.1.* | sed "s/^/$library /"
    done
}

# Runs a command, and lists the files of its report with the columns of each table.
report() { # LABEL COMMAND...
    local file
    rm -rf results
    "${@:2}" >/dev/null
    for file in results/*/*; do
        if [[ $file == *.csv ]]; then
            sed -n "1s|^|$1: $file |p" "$file"
        else
            echo "$1: $file"
        fi
    done
}

columns() { # COMMAND...
    "$@" --csv | sed -n "1s/^/$1 $2 --csv: /p"
}

fibsim_reports() {
    local outage=(--recovery uniform:max=1m) fleet=(--clients 5 --runs 2 --horizon 1m)
    printf '%s\n' duration_s 5 20 70 300 >outages.csv
    report run fibsim run --trials 100 "${outage[@]}"
    report advise fibsim advise "${outage[@]}"
    report fleet fibsim fleet "${fleet[@]}"
    report find-cap fibsim fleet "${fleet[@]}" --find-cap --policy fibonacci:jitter=full
    report contention fibsim fleet --model contention --clients 2,3 --runs 2
    report libraries fibsim libraries --trials 100
    report history fibsim history outages.csv
    columns fibsim run --trials 100 "${outage[@]}"
    columns fibsim advise "${outage[@]}"
    columns fibsim fleet "${fleet[@]}"
    columns fibsim libraries --trials 100
    columns fibsim history outages.csv
    columns fibsim schedule fixed
    columns fibsim presets
}

fibbench_reports() {
    columns fibbench --quick --suite retry
    fibbench --quick --suite retry --csv >before.csv
    report baseline fibbench --quick --suite retry --baseline before.csv
    report quick fibbench --quick
}

"${1//-/_}"

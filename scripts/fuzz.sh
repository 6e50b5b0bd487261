#!/usr/bin/env bash
# fuzz.sh FOLDER SECONDS TARGET...    runs the fuzzers that `make fuzz` has built in FOLDER
set -euo pipefail
export LC_ALL=C

folder=$1
seconds=$2
shift 2

# The short string literals in C files, in their quotes.
literals() {
    grep -hv '^#' "$@" | grep -oE '"([^"\\]|\\.)*"' | grep -v '[\\]' | grep -E '^.{3,120}$' | sort -u
}

seed_with_literals() {
    literals "$@" | sed 's/^"//; s/"$//' | {
        count=0
        while IFS= read -r text; do
            count=$((count + 1))
            printf %s "$text" >"$corpus/seed-$count"
        done
    }
}

seed() {
    case $1 in
    policy) seed_with_literals tests/fib/retry/*.c fib/retry/presets.c ;;
    recovery) seed_with_literals tests/sim/model/*.c sim/model/*.c ;;
    duration) seed_with_literals tests/sim/history/cells_test.c tests/fib/retry/spec_test.c ;;
    timestamp) seed_with_literals tests/sim/history/{cells,zones}_test.c ;;
    json) cp tests/sim/history/forms/*.json* "$corpus" ;;
    history) cp tests/sim/history/forms/* docs/examples/*.csv "$corpus" ;;
    settings) cp tests/sim/targets/configs/* "$corpus" ;;
    baseline) head -n 5 results/reference/bench/timings.csv >"$corpus/seed" ;;
    esac
}

# A parser's own literals hold every word that it knows. libFuzzer wants their bytes escaped.
dictionary() {
    case $1 in
    policy) literals fib/retry/*.c ;;
    recovery) literals sim/model/*.c fib/retry/scan.c ;;
    duration) literals sim/history/cells/duration.c fib/retry/scan.c ;;
    timestamp) literals sim/history/cells/{timestamp,zones}.c tests/sim/history/zones_test.c ;;
    json) literals sim/history/rows/json*.c ;;
    history) literals sim/history/*.c sim/history/*/*.c ;;
    settings) literals sim/targets/*.c sim/targets/reading/*.c ;;
    baseline) literals bench/baseline.c ;;
    esac | tr -s '" ' '\n' | grep . | sort -u | od -An -v -tx1 | tr -d '\n' |
        sed 's/ 0a/\n/g; s/ /\\x/g' | sed 's/.*/"&"/'
}

status=0
for target in "$@"; do
    corpus=$folder/corpus/$target
    log=$folder/$target.log
    mkdir -p "$corpus" "$folder/findings"
    seed "$target"
    dictionary "$target" >"$folder/$target.dict"
    if UBSAN_OPTIONS=print_stacktrace=1 "$folder/targets/$target" "$corpus" \
        -dict="$folder/$target.dict" -max_total_time="$seconds" -timeout=10 \
        -artifact_prefix="$folder/findings/$target-" >"$log" 2>&1; then
        echo "$target: $(tail -n 1 "$log")"
    else
        tail -n 40 "$log"
        echo "$target: FAILED. To repeat it: $folder/targets/$target $folder/findings/$target-*"
        status=1
    fi
done
exit $status

#!/bin/sh
# reference.sh BIN    runs every study behind results/reference, and keeps the files that it shows
set -eu
bin=$1
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

renew() { # FOLDER FILES PROGRAM ARGUMENT...
    folder=results/reference/$1
    files=$2
    program=$3
    shift 3
    "$bin/$program" "$@" --out "$scratch"
    mkdir -p "$folder"
    for file in $files; do cp "$scratch/$file" "$folder"; done
}

renew simulate 'summary.csv families.csv cost-by-recovery.png families.png growth-factor.png trade-off.png' \
    fibsim run
renew libraries 'libraries.csv lag-2.png' fibsim libraries
renew advise through.png \
    fibsim advise --history docs/examples/invented-incidents.csv --failure-rate 2% --max-retries 11 --max-time 3d
renew fleet 'fleet.csv timelines.png' fibsim fleet
renew fleet contention.png fibsim fleet --model contention --clients 10,50,100
renew traffic 'traffic.csv timeline.png' fibsim traffic
renew bench 'timings.csv machine.csv article.csv growth.csv crossovers.csv work.csv speed-ratios.csv
    montecarlo-ratios.csv article.png word.png big.png work.png memory.png speed.png' fibbench
renew bench 'huge-ratios.csv traffic-ratios.csv' fibbench --suite huge --suite traffic

#!/usr/bin/env bash
# libfibretry and the fibretry command need nothing of glibc's: they build and run with musl.
set -euo pipefail
cd "$(dirname "$0")/.."
mkdir -p build/musl
for example in coin reconnect; do
    musl-gcc -std=c11 -D_POSIX_C_SOURCE=200809L -Wall -Wextra -Werror -static -Ifib/retry \
        "fib/retry/examples/$example.c" fib/retry/*.c -o "build/musl/$example"
done
build/musl/coin fibonacci:base=1ms | grep -c 'retry 1 after'
build/musl/reconnect | grep 'says hello'

musl-gcc -std=c11 -D_GNU_SOURCE -DPROJECT_VERSION='"musl"' -Wall -Wextra -Werror -static -I. \
    fib/retry/cli/*.c fib/retry/*.c common/cli/*.c common/{choose,error,units}.c -o build/musl/fibretry
# shellcheck disable=SC2016 # for the command's shell
last=$(echo input | build/musl/fibretry --policy fixed:base=1ms,retries=2,timeout=1m --on-output input -- \
    sh -c 'cat; [ "$FIBRETRY_ATTEMPT" = 2 ]')
[ "$last" = input ]

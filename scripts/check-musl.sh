#!/usr/bin/env bash
# libfibretry needs nothing of glibc's: its examples build and run with musl.
set -euo pipefail
cd "$(dirname "$0")/.."
mkdir -p build/musl
for example in coin reconnect; do
    musl-gcc -std=c11 -D_POSIX_C_SOURCE=200809L -Wall -Wextra -Werror -static -Ifib/retry \
        "fib/retry/examples/$example.c" fib/retry/*.c -o "build/musl/$example"
done
build/musl/coin fibonacci:base=1ms | grep -c 'retry 1 after'
build/musl/reconnect | grep 'says hello'

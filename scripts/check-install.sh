#!/usr/bin/env bash
# Installs from the tarball with gcc, and from a git URL with clang through DESTDIR. Each install is
# then used with its source removed, and uninstalled. Every path has a space in it.
set -euo pipefail
shopt -s inherit_errexit
cd "$(dirname "$0")/.."
sh scripts/deps.sh check all
checkout=$PWD
work=$(mktemp -d "${TMPDIR:-/tmp}/fibretry install.XXXXXX")
trap 'rm -rf "$work"' EXIT
source=$work/source
prefix="$work/my prefix"

fail() {
    echo "check-install: $*" >&2
    exit 1
}

expect() { # WHAT ACTUAL WANTED
    [[ $2 == "$3" ]] || fail "$1: got '$2', not '$3'"
}

# A command's status would be lost in an argument of expect.
expect_output() { # WHAT WANTED COMMAND...
    local actual
    actual=$("${@:3}") || fail "$1: '${*:3}' failed"
    expect "$1" "$actual" "$2"
}

make_in_source() {
    make --no-print-directory -C "$source" PREFIX="$prefix" "$@"
}

unpack() {
    mkdir "$source"
    tar -xzf "$tarball" -C "$source" --strip-components=1
}

# Prints a URL for the checkout's last commit or, outside git, for a repository of the tarball.
git_url() {
    if [[ -e .git ]] && git rev-parse 2>/dev/null; then
        echo "file://$checkout"
        return
    fi
    unpack
    git -C "$source" init -q
    git -C "$source" add -A
    git -C "$source" -c user.name=check -c user.email=check@localhost commit -qm Source
    mv "$source" "$work/repository"
    echo "file://$work/repository"
}

check_programs() {
    expect_output 'fib 48' 4807526976 fib 48
    fibretry -- true
    fibbench --quick --suite word >/dev/null
    fibsim run --trials 1e4 >/dev/null
    for file in bench/{report.html,timings.csv,word.png} simulate/{report.html,summary.csv,cost.png}; do
        [[ -s results/$file ]] || fail "results/$file was not written"
    done
}

check_manual() { # PROGRAM [COMMAND]
    local IFS=- page text
    page=$prefix/share/man/man1/$*.1
    text=$(LC_ALL=C.UTF-8 MANWIDTH=80 man --warnings=w -l "$page" 2>warnings)
    expect "warnings in $page" "$(<warnings)" ''
    { "$@" --help | grep -o '^  --[a-z-]*' && echo 'EXIT STATUS'; } | while read -r word; do
        [[ $text == *"$word"* ]] || fail "$page lacks $word"
    done
}

check_help() {
    for program in fib fibbench fibretry fibsim; do
        check_manual "$program"
        [[ -s $prefix/share/bash-completion/completions/$program ]] || fail "$program has no completion"
    done
    for command in $(fibsim --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\).*/\1/p'); do
        check_manual fibsim "$command"
    done
    bash "$checkout/scripts/check-completion.sh" "$prefix/share/bash-completion/completions/fibsim"
}

check_consumer() { # COMPILER LANGUAGE
    local flags wanted='55 354224848179261915075'
    local compile=("$1" -Wall -Wextra -Wpedantic -Werror -x "$2" "$checkout/tests/install/consumer.c")
    # pkg-config escapes the spaces in its paths, for a shell to read.
    eval "flags=($(pkg-config --cflags --libs fib fibretry))"
    "${compile[@]}" "${flags[@]}" -o shared
    ! ./shared 2>/dev/null || fail "shared $2 runs without our libraries"
    expect_output "shared $2" "$wanted" env LD_LIBRARY_PATH="$prefix/lib" ./shared
    eval "flags=($(pkg-config --static --cflags --libs fib fibretry))"
    "${compile[@]}" -static "${flags[@]}" -o static
    expect_output "static $2" "$wanted" ./static
}

use_install() { # C-COMPILER C++-COMPILER
    rm -rf "$source"
    cd "$(mktemp -d "$work/elsewhere.XXXXXX")"
    check_programs
    check_help
    expect_output 'versions' "$version"$'\n'"$version" pkg-config --modversion fib fibretry
    check_consumer "$1" c
    check_consumer "$2" c++
    cd "$checkout"
}

# From a fresh source, since uninstalling must not need the build.
check_uninstall() { # FOLDER [VARIABLE=VALUE]
    unpack
    make_in_source uninstall "${@:2}"
    expect_output 'files left by uninstall' '' find "$1" ! -type d
    rm -rf "$source" "$1"
}

export PATH=$prefix/bin:$PATH PKG_CONFIG_PATH=$prefix/lib/pkgconfig
tarball=$checkout/$(make --no-print-directory dist BUILD=build)
version=$(basename "${tarball##*-}" .tar.gz)

echo 'From the tarball, with gcc'
unpack
make_in_source dist
cmp "$tarball" "$source/build/${tarball##*/}" || fail 'without git, make dist packs other files'
make_in_source install CC=gcc CFLAGS='-O2 -Werror'
use_install gcc g++
check_uninstall "$prefix"

echo 'From a git URL, with clang and DESTDIR'
stage="$work/staging area"
git -c advice.detachedHead=false clone -q "$(git_url)" "$source"
make_in_source install CC=clang CFLAGS='-O2 -Werror' DESTDIR="$stage"
[[ ! -e $prefix ]] || fail 'make install wrote outside DESTDIR'
mv "$stage$prefix" "$prefix"
use_install clang clang++
mv "$prefix" "$stage$prefix"
check_uninstall "$stage" DESTDIR="$stage"
echo 'Both installs work.'

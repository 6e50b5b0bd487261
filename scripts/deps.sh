#!/bin/sh
# deps.sh install GROUP    installs missing packages with apt, or names them on other systems
# deps.sh check GROUP      says in one line what is missing
#
# Each group includes those before it: run (build and use the programs), test, and all.
set -eu

# group, Debian package, and how to tell that it is there
needs='
run  gcc                  compiler
run  libc6-dev            header  stdio.h
run  pkg-config           program pkg-config
run  libglib2.0-dev       library glib-2.0
run  libgsl-dev           header  gsl/gsl_rng.h
run  libgmp-dev           header  gmp.h
run  libcsv-dev           header  csv.h
run  libjansson-dev       header  jansson.h
run  libyaml-dev          header  yaml.h
run  tzdata               file    /usr/share/zoneinfo/Europe/Dublin
run  gnuplot-nox          program gnuplot
run  fonts-dejavu-core    debian
run  fonts-droid-fallback debian
test libcriterion-dev     header  criterion/criterion.h
test locales              file    /usr/share/i18n/locales/de_DE
test g++                  program c++
all  clang                program clang
all  clang-format         program clang-format
all  clang-tidy           program clang-tidy
all  libclang-rt-dev      runtime libclang_rt.fuzzer
all  shellcheck           program shellcheck
all  musl-tools           program musl-gcc
all  curl                 program curl
all  git                  program git
all  man-db               program man
all  bash-completion      file    /usr/share/bash-completion/bash_completion
all  haproxy              file    /usr/sbin/haproxy
all  python3              program python3
all  python3-botocore     python  botocore
all  python3-grpcio       python  grpc
all  python3-tenacity     python  tenacity
all  nodejs               program node
all  npm                  program npm
all  golang-go            program go
all  golang-github-cenkalti-backoff-dev file /usr/share/gocode/src/github.com/cenkalti/backoff
'

have() {
    command -v "$1" >/dev/null 2>&1
}

# CC and CPPFLAGS are shell text, as in make's recipes: they may hold several words, and quotes.
is_present() {
    case $2 in
    compiler) sh -c "${CC:-cc} --version" >/dev/null 2>&1 ;;
    header) echo "#include <$3>" | sh -c "${CC:-cc} ${CPPFLAGS:-} -E -x c -" >/dev/null 2>&1 ;;
    library) pkg-config --exists "$3" 2>/dev/null ;;
    program) have "$3" ;;
    file) [ -e "$3" ] ;;
    python) "${CLIENTS_PYTHON:-/usr/bin/python3}" -c "import $3" 2>/dev/null ;;
    runtime) find "$(clang -print-runtime-dir 2>/dev/null)" -name "$3*" 2>/dev/null | grep -q . ;;
    debian) ! have dpkg-query || dpkg-query -W -f '${Status}' "$1" 2>/dev/null | grep -q 'ok installed' ;;
    esac
}

missing_in() {
    echo "$needs" | while read -r group package kind name; do
        case $group:$1 in
        run:* | test:test | ?*:all) is_present "$package" "$kind" "$name" || echo "$package" ;;
        esac
    done | sort -u | sed 's/^/ /' | tr -d '\n'
}

as_root() {
    if [ "$(id -u)" -eq 0 ]; then "$@"; else sudo "$@"; fi
}

install_missing() {
    missing=$(missing_in "$1")
    [ -n "$missing" ] || return 0
    if ! have apt-get; then
        echo "Install your system's equivalents of these Debian packages:$missing" >&2
        return 1
    fi
    if [ "$(id -u)" -ne 0 ] && ! have sudo; then
        echo "As root, run: apt-get install$missing" >&2
        return 1
    fi
    as_root apt-get update -qq
    # shellcheck disable=SC2086
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends $missing
}

check_group() {
    missing=$(missing_in "$1")
    [ -z "$missing" ] || {
        echo "Missing:$missing. Run 'make deps', or install the equivalent on your system." >&2
        return 1
    }
}

case ${1:-} in
install) install_missing "$2" ;;
check) check_group "$2" ;;
*)
    echo "usage: deps.sh install|check run|test|all" >&2
    exit 2
    ;;
esac

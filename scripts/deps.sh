#!/bin/sh
# deps.sh install [GROUP]...    installs missing packages with apt, or names them on other systems
# deps.sh check GROUP           says in one line what a group of the table lacks
set -eu

# group, Debian package, and how to tell that it is there
needs='
build   gcc                  compiler
build   libc6-dev            header  stdio.h
build   libgsl-dev           header  gsl/gsl_rng.h
build   libgmp-dev           header  gmp.h
build   libcsv-dev           header  csv.h
build   libjansson-dev       header  jansson.h
zones   tzdata               file    /usr/share/zoneinfo/Europe/Dublin
plot    gnuplot-nox          program gnuplot
fonts   fonts-dejavu-core    debian
fonts   fonts-droid-fallback debian
test    libcriterion-dev     header  criterion/criterion.h
test    locales              file    /usr/share/i18n/locales/de_DE
test    g++                  program c++
lint    clang-format         program clang-format
lint    clang-tidy           program clang-tidy
lint    shellcheck           program shellcheck
install clang                program clang
install g++                  program g++
install musl-tools           program musl-gcc
install curl                 program curl
install python3              program python3
install git                  program git
install pkg-config           program pkg-config
install man-db               program man
install bash-completion      file    /usr/share/bash-completion/bash_completion
fuzz    clang                program clang
fuzz    libclang-rt-dev      runtime libclang_rt.fuzzer
clients python3-tenacity     python  tenacity
clients python3-grpcio       python  grpc
clients nodejs               program node
clients npm                  program npm
clients golang-go            program go
clients golang-github-cenkalti-backoff-dev file /usr/share/gocode/src/github.com/cenkalti/backoff
clients curl                 program curl
'

have() {
    command -v "$1" >/dev/null 2>&1
}

# CC and CPPFLAGS are shell text, as in make's recipes: they may hold several words, and quotes.
is_present() {
    case $2 in
    compiler) sh -c "${CC:-cc} --version" >/dev/null 2>&1 ;;
    header) echo "#include <$3>" | sh -c "${CC:-cc} ${CPPFLAGS:-} -E -x c -" >/dev/null 2>&1 ;;
    program) have "$3" ;;
    file) [ -e "$3" ] ;;
    python) "${CLIENTS_PYTHON:-/usr/bin/python3}" -c "import $3" 2>/dev/null ;;
    runtime) find "$(clang -print-runtime-dir 2>/dev/null)" -name "$3*" 2>/dev/null | grep -q . ;;
    debian) ! have dpkg-query || dpkg-query -W -f '${Status}' "$1" 2>/dev/null | grep -q 'ok installed' ;;
    esac
}

is_among() {
    case " $2 " in *" $1 "*) ;; *) false ;; esac
}

# Takes groups with spaces between them, or "" for all.
missing_in() {
    echo "$needs" | while read -r group package kind name; do
        if [ -n "$group" ] && is_among "$group" "${1:-$group}"; then
            is_present "$package" "$kind" "$name" || echo "$package"
        fi
    done | sort -u | sed 's/^/ /' | tr -d '\n'
}

as_root() {
    if [ "$(id -u)" -eq 0 ]; then "$@"; else sudo "$@"; fi
}

install_missing() {
    missing=$(missing_in "$*")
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
install) shift && install_missing "$@" ;;
check) check_group "$2" ;;
*)
    echo "usage: deps.sh install [GROUP]... | check GROUP" >&2
    exit 2
    ;;
esac

#!/bin/sh
# install.sh install|uninstall BUILD VERSION PROGRAM...
# Make runs it, with the folders and sonames of install.mk in the environment.
set -eu
umask 022

action=$1
build=$2
version=$3
shift 3

for folder in "$BINDIR" "$LIBDIR" "$INCLUDEDIR" "$DATADIR"; do
    case $folder in
    /*) ;;
    *)
        echo "'$folder' is not an absolute path; write it like PREFIX=\"\$HOME/.local\"" >&2
        exit 2
        ;;
    esac
done

# The put_ functions install a path or, when uninstalling, stop once this has removed it.
clear_path() {
    rm -f "$DESTDIR$1"
    [ "$action" = uninstall ] || mkdir -p "$DESTDIR${1%/*}" || {
        echo "Cannot install into '$DESTDIR${1%/*}'; use sudo, or PREFIX=\"\$HOME/.local\"" >&2
        exit 1
    }
}

put_file() { # MODE SOURCE PATH
    clear_path "$3"
    [ "$action" = uninstall ] || install -m "$1" "$2" "$DESTDIR$3"
}

put_link() { # TARGET PATH
    clear_path "$2"
    [ "$action" = uninstall ] || ln -s "$1" "$DESTDIR$2"
}

# A folder as a pkg-config file spells it: escaped, and relative to the prefix where it can be.
pc_path() {
    case $1 in
    "$PREFIX"/*) printf '%s' "\${prefix}" && set -- "${1#"$PREFIX"}" ;;
    esac
    printf '%s\n' "$1" | sed "s/[\\ \"#']/\\\\&/g"
}

put_pc() { # NAME DESCRIPTION LIBS PRIVATE-LIBS
    clear_path "$LIBDIR/pkgconfig/$1.pc"
    [ "$action" = uninstall ] || cat >"$DESTDIR$LIBDIR/pkgconfig/$1.pc" <<EOF
prefix=$(pc_path "$PREFIX")
libdir=$(pc_path "$LIBDIR")
includedir=$(pc_path "$INCLUDEDIR")

Name: $1
Description: $2
Version: $version
Cflags: -I\${includedir}
Libs: -L\${libdir} $3
Libs.private: $4
EOF
}

put_library() { # NAME HEADER SONAME
    put_file 644 "$2" "$INCLUDEDIR/$1.h"
    put_file 644 "$build/lib/lib$1.a" "$LIBDIR/lib$1.a"
    put_file 755 "$build/lib/lib$1.so.$version" "$LIBDIR/lib$1.so.$version"
    put_link "lib$1.so.$version" "$LIBDIR/$3"
    put_link "$3" "$LIBDIR/lib$1.so"
}

put_program() {
    put_file 755 "$build/bin/$1" "$BINDIR/$1"
    put_file 644 "$build/man/$1.1" "$DATADIR/man/man1/$1.1"
    put_file 644 scripts/completion.bash "$DATADIR/bash-completion/completions/$1"
}

# Uninstalling needs no build, so it knows the pages of fibsim's commands by their first line.
put_command_pages() {
    for page in "$DESTDIR$DATADIR"/man/man1/fibsim-*.1; do
        if grep -qs '^\.\\" .*Made by fibretry' "$page"; then rm "$page"; fi
    done
    for page in "$build"/man/fibsim-*.1; do
        [ "$action" = uninstall ] || put_file 644 "$page" "$DATADIR/man/man1/${page##*/}"
    done
}

for program in "$@"; do put_program "$program"; done
put_command_pages
put_library fib fib/numbers/fib.h "${SONAME_fib:?}"
put_library fibretry fib/retry/fibretry.h "${SONAME_fibretry:?}"
put_pc fib 'Fibonacci numbers, in 64 bits and in GMP integers' '-lfib -lgmp' -pthread
put_pc fibretry 'Retry policies, and a timer that says when to retry' -lfibretry ''
[ "$action" = uninstall ] || echo "Installed in $DESTDIR$PREFIX"

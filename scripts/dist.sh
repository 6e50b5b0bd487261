#!/bin/sh
# dist.sh FOLDER NAME    packs the source into FOLDER/NAME.tar.gz
set -eu
export LC_ALL=C

# Git knows which files are ours. Without it, take all that is in the project's own folders.
list_files() {
    if [ -e .git ] && git rev-parse 2>/dev/null; then
        git ls-files
    else
        find .ci .clang-format .clang-tidy .gitignore LICENSE Makefile ./*.md \
            bench common docs fib results/reference scripts sim tests -type f
    fi
}

mkdir -p "$1"
files=$(list_files)
printf '%s\n' "$files" | sed 's|^\./||' | sort -u |
    tar --create --file "$1/$2.tar" --files-from - --transform "s|^|$2/|" \
        --format=ustar --owner=0 --group=0 --numeric-owner --mode=u+w,go-w,a+rX
gzip -9nf "$1/$2.tar"
echo "$1/$2.tar.gz"

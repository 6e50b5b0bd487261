#!/usr/bin/env bash
# Holds the manual to the product, in a copy of the checkout: its links lead somewhere, its C
# programs compile, and every ```sh block runs. Blocks that need the reader's own files are ```text.
set -euo pipefail
source=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir "$scratch/checkout" "$scratch/home"
tar -C "$source" --exclude=./.git --exclude=./build -cf - . | tar -C "$scratch/checkout" -xf -
cd "$scratch/checkout"
export HOME=$scratch/home PATH=$PWD/build/bin:$PATH
make

# Writes each block of one language to a file, and prints the files' names.
blocks_of() {
    awk -v fence="\`\`\`$2" -v prefix="$scratch/${1//\//-}-" -v suffix=".$2" '
        $0 == "```" { file = "" }
        file { print > file }
        $0 == fence { file = prefix NR suffix; print file }' "$1"
}

check_links() {
    { grep -o '](\([^):#]*\)[)#]' "$1" || true; } | sed 's/^](//; s/.$//' | while read -r target; do
        [ -e "$(dirname "$1")/$target" ] || { echo "$1: no such file: $target" >&2; exit 1; }
    done
}

compiled=0
ran=0
for page in README.md CHANGELOG.md results/reference/README.md docs/*.md; do
    echo "-- $page"
    check_links "$page"
    programs=$(blocks_of "$page" c)
    blocks=$(blocks_of "$page" sh)
    for program in $programs; do
        if grep -q '^int main' "$program"; then
            cc -std=c11 -Wall -Werror -Ifib/numbers -Ifib/retry -fsyntax-only "$program"
            compiled=$((compiled + 1))
        fi
    done
    for block in $blocks; do
        # CI has just run the tests, by this very line.
        grep -vx 'make deps test' "$block" > "$scratch/commands"
        bash -e -o pipefail "$scratch/commands" < /dev/null > "$scratch/log" 2>&1 ||
            { cat "$block" "$scratch/log" >&2; exit 1; }
        ran=$((ran + 1))
    done
done
echo "Compiled $compiled programs and ran $ran blocks."
((compiled > 0 && ran > 0))

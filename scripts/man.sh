#!/bin/sh
# man.sh PROGRAM FOLDER    writes the program's man page, and one for each command, from --help
set -eu

program=$1
folder=$2
name=${program##*/}
version=$("$program" --version)

case $name in
fib) purpose='print a Fibonacci number' ;;
fibbench) purpose='time the ways of computing Fibonacci numbers' ;;
fibretry) purpose='run a command until it succeeds' ;;
fibsim) purpose='simulate retry policies against outages' ;;
esac

write_page() { # TITLE PURPOSE [COMMAND]
    help=$("$program" ${3:+"$3"} --help)
    printf '%s\n' "$help" | awk -v title="$1" -v purpose="$2" -v version="${version##* }" \
        -f "$(dirname "$0")/man.awk" >"$folder/$1.1"
}

rm -f "$folder/$name"-*.1
"$program" --help | sed -n '/^Commands:/,/^$/s/^  //p' | while read -r command about; do
    write_page "$name-$command" "$about" "$command"
done
write_page "$name" "$purpose"

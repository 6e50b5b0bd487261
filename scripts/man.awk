# Turns --help into a man page. Needs the variables title, purpose and version.
# The help is a run of blocks: paragraphs, and lists under a line that ends in a colon.

function replace(text, old, new,    at, done) {
    while ((at = index(text, old)) > 0) {
        done = done substr(text, 1, at - 1) new
        text = substr(text, at + length(old))
    }
    return done text
}

function escape(text) {
    text = replace(replace(text, "\\", "\\e"), "-", "\\-")
    text = replace(replace(text, "'", "\\(aq"), "×", "\\(mu")
    return text ~ /^\./ ? "\\&" text : text
}

# What is typed as it stands is bold; a PLACEHOLDER is italic.
function syntax(text) {
    gsub(/[A-Z][A-Z]*(\.csv)?/, "<&>", text)
    gsub(/[][]|\.\.\./, "{&}", text)
    text = replace(replace(escape(text), "<", "\\fI"), "{", "\\fR")
    return "\\fB" replace(replace(text, ">", "\\fB"), "}", "\\fB") "\\fR"
}

function section(name) {
    print ".SH " name
    current = name
}

function item(term, meaning) {
    print ".TP 4\n" term "\n" meaning
}

# "Policies are NAME[:key=value,...]:" gives a heading and a sentence; "Options:" only a heading.
function start_list(line,    name) {
    sub(/:$/, "", line)
    name = line
    sub(/ are .*/, "", name)
    section(toupper(name))
    if (name != line)
        print name " are written " syntax(substr(line, length(name " are ") + 1)) ", with these keys:"
    if (current == "OPTIONS" && title ~ /^fibsim-/)
        print "A value in parentheses is the default."
}

function list_line(line,    cells, count, i) {
    if (line ~ /^   /) {
        sub(/^ +/, "", line)
        print escape(line)
        return
    }
    count = split(substr(line, 3), cells, /   */)
    has_duration = has_duration || cells[1] ~ / D$/
    if (current == "COMMANDS")
        commands = commands " " title "-" cells[1]
    for (i = 1; i < count; i += 2)
        item(cells[i] ~ /^(a|any) / ? cells[i] : syntax(cells[i]), escape(cells[i + 1]))
}

function exit_status() {
    section("EXIT STATUS")
    if (status != "") {
        printf "%s", status
        return
    }
    item("\\fB0\\fR", "Success.")
    item("\\fB1\\fR", "The work could not be finished: for example, the output could not be written.")
    item("\\fB2\\fR", "Bad usage or input, or a request beyond a limit.")
}

function see_also(    pages, count, i, list) {
    section("SEE ALSO")
    count = split("fib fibbench fibretry fibsim" commands, pages, " ")
    for (i = 1; i <= count; i++)
        if (pages[i] != title)
            list = list (list == "" ? "" : ",\n") "\\%\\fB" escape(pages[i]) "\\fR(1)"
    print list "\n.PP\nThe full manual is in the \\fIdocs\\fR folder of the source."
}

NR == 1 {
    print ".\\\" Made by fibretry's build from --help; change the program, not this page."
    printf ".TH %s 1 \"\" \"fibretry %s\" \"User Commands\"\n", escape(toupper(title)), version
    print ".nr HY 0\n.nh\n.ad l"
    section("NAME")
    print escape(title) " \\- " escape(purpose)
    section("SYNOPSIS")
    print syntax(substr($0, length("Usage: ") + 1))
    section("DESCRIPTION")
    next
}

/^$/              { block = ""; next }
/^Examples:$/     { block = "examples"; next }
/^The status is / { block = "status" }

block == "" && /:$/ { block = "list"; start_list($0); next }
block == "" {
    block = "paragraph"
    if (current != "DESCRIPTION" && current != "NOTES")
        section("NOTES")
    else if (paragraphs++)
        print ".PP"
}

block == "examples"  { examples = examples escape(substr($0, 3)) "\n" }
block == "status"    { status = status escape($0) "\n" }
block == "list"      { list_line($0) }
block == "paragraph" { print escape($0) }

END {
    if (has_duration) {
        section("DURATIONS")
        print "\\fID\\fR is a length of time, such as 250ms, 30s or 1h30m. A bare number is in seconds."
    }
    exit_status()
    section("EXAMPLES")
    print ".EX\n" examples ".EE"
    see_also()
}

# A bar for each ratio, with a tick at its target and its value in the right margin.
set key at screen 0.5, 1 - 42.0 / height center top horizontal maxrows 1 samplen 1.5 width 1
unset grid
set grid xtics back linetype 1 linewidth 0.6 linecolor rgb "#e3e7eb"
set border 1 linecolor rgb "#9aa3ab"
set lmargin at screen 0.38
set rmargin at screen 0.92
set tmargin at screen 1 - 78.0 / height
set bmargin at screen 64.0 / height
unset title
set label heading at screen 0.5, 1 - 22.0 / height center font "DejaVu Sans Bold,15" textcolor rgb ink
eval x_axis
set xlabel "Our time ÷ the baseline's (shorter is faster)"
set yrange [|names| + 0.6:0.4]
unset ytics
do for [i = 1:|names|] {
    set label names[i] at graph 0, first i right offset -1, 0 font ",12" textcolor rgb ink
    set label values[i] at graph 1, first i left offset 1, 0 font ",12" textcolor rgb ink
}
set arrow from first 1, graph 0 to first 1, graph 1 nohead front dashtype 2 linecolor rgb faint
set style fill solid noborder
plot for [threads = 1:2] data using 2:1:(0):($4 == threads ? $2 : NaN):($1 - 0.3):($1 + 0.3) \
        with boxxyerror linecolor rgb word("#0072b2 #56b4e9", threads) \
        title word("'1 thread' '2 threads'", threads), \
    data using 3:1 with points pointtype 13 pointsize 0.9 linecolor rgb ink title "target"

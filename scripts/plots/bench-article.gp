# One row for each time. The article's are rings, and those measured here are discs.
unset key
unset grid
set border 1 linecolor rgb "#9aa3ab"
set lmargin at screen 0.27
set rmargin at screen 0.97
eval time_axis
set xlabel "Time to compute F(48), on a logarithmic scale"
set yrange [rows + 0.6:0.4]
set ytics () scale 0 textcolor rgb ink
do for [i = 1:rows] {
    set ytics add (names[i] i)
    set arrow from graph 0, first i to first seconds[i], i nohead back dashtype 3 \
        linecolor rgb colours[i]
    set label times[i] at seconds[i], i left offset 1.3, 0 front textcolor rgb ink
}
plot for [i = 1:rows] data every ::i - 1::i - 1 using 2:1 with points pointtype 7 pointsize 1.7 \
         linecolor rgb colours[i], \
     data using 2:($3 == 1 ? NaN : $1) with points pointtype 7 pointsize 1.1 linecolor rgb "white"

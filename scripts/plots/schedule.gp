# A row of ticks for each policy. Where they are too many to tell apart, a solid bar follows.
unset key
unset ytics
set border 1
set lmargin at screen left_margin / real(width)
set rmargin at screen 1 - 135.0 / width
set tmargin at screen 1 - 54.0 / height
set bmargin at screen 62.0 / height
set yrange [|row_label| + 0.6:0.4]
eval x_axis
set xlabel "Time since the first failure"
do for [r = 1:|row_label|] {
    set label row_label[r] at graph 0, first r offset -1.2, 0 right textcolor rgb ink
    set label total[r] at graph 1, first r offset 1.2, 0 left textcolor rgb faint
    if (solid_from[r] < horizon) {
        set object rectangle from solid_from[r], r - 0.3 to horizon, r + 0.3 \
            fillcolor rgb colour[r] fillstyle solid noborder
    }
}
plot for [r = 1:|row_label|] data index r - 1 using 2:(r - 0.3):(0):(0.6) with vectors nohead \
    linewidth 2 linecolor rgb colour[r]

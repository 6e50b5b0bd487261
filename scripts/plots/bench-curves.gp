# Time against n: every algorithm on the left, and a close-up of the fast ones on the right.
array marks[6] = [7, 5, 9, 13, 11, 15]
mark(i) = marks[(i - 1) % 6 + 1]
set multiplot
set label 1 heading at screen 0.5, 0.955 center font "DejaVu Sans Bold,15" textcolor rgb ink
set tmargin at screen 0.8
set bmargin at screen 0.12
set xlabel n_label
if (logarithmic_n) {
    set logscale x
    set xrange [1:1.5 * last_n]
    set xtics ("1" 1, "10" 10)
    do for [power = 2:9] { set xtics add ("10".word("¹ ² ³ ⁴ ⁵ ⁶ ⁷ ⁸ ⁹", power) 10**power) }
} else {
    set xrange [0:1.03 * last_n]
}

set lmargin at screen 0.1
set rmargin at screen 0.48
set title "All algorithms" font "DejaVu Sans,13" offset 0, -0.5
set key at screen 0.5, 0.915 center top vertical maxrows 1 width 1
set ylabel "Time per call"
eval time_axis
plot for [i = 1:curves] data index i - 1 using 1:3:4 with filledcurves \
         fillcolor rgb colours[i] fillstyle transparent solid 0.2 noborder notitle, \
     for [i = 1:curves] data index i - 1 using 1:2 with linespoints linecolor rgb colours[i] \
         linewidth 1.8 pointtype mark(i) pointsize 0.6 title names[i]

unset label 1
unset key
set lmargin at screen 0.595
set rmargin at screen 0.975
set title close_up_title
set ylabel (close_up_is_relative ? "Time ÷ ".names[control]."'s time" : "Time per call")
eval close_up_axis
plot for [i = close_up_from:curves] data index i - 1 using 1:6:7 with filledcurves \
         fillcolor rgb colours[i] fillstyle transparent solid 0.2 noborder, \
     for [i = close_up_from:curves] data index i - 1 using 1:5 with linespoints \
         linecolor rgb colours[i] linewidth 1.8 pointtype mark(i) pointsize 0.6
unset multiplot

# A labelled row for each value. A row without a colour is a heading.
unset key
unset ytics
set border 1
set lmargin at screen left_margin / real(width)
set rmargin at screen 1 - 30.0 / width
set tmargin at screen 1 - 54.0 / height
set bmargin at screen 62.0 / height
set yrange [|row_label| + 0.7:0.4]
eval x_axis
set xlabel x_label
do for [r = 1:|row_label|] {
    if (colour[r] eq "") {
        set label row_label[r] at screen 20.0 / width, first r left front \
            font "DejaVu Sans Bold,12" textcolor rgb ink
    } else {
        set label row_label[r] at screen 36.0 / width, first r left font ",12" textcolor rgb ink
        if (text_x[r] > 0) {
            set arrow from graph 0, first r to first text_x[r], r nohead back \
                linewidth 1 dashtype 3 linecolor rgb colour[r]
            set label value_text[r] at first text_x[r], r offset 1.3, 0 font ",12" textcolor rgb ink
        } else {
            set label value_text[r] at graph 0, first r offset 1, 0 font ",12" textcolor rgb ink
        }
    }
}
set errorbars 0.8
plot for [r = 1:|row_label|] data every ::r - 1::r - 1 using 2:1:3:4 with xerrorbars \
    pointtype 7 pointsize 0.9 linewidth 1.5 linecolor rgb (colour[r] eq "" ? ink : colour[r])

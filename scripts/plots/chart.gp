# Panels of lines and points under one legend. Positions are in pixels from the top left.
# look: 0 band, 1 line, 2 dashed, 3 area, 4 dot, 5 ring, 6 line with dots
across_at(px) = px / real(width)
down_at(px) = 1 - px / real(height)
dash(s) = look[s] == 2 ? 2 : 1
set dashtype 2 (7, 6)
unset title
unset key
set label heading at screen 0.5, down_at(22) center font "DejaVu Sans Bold,15" textcolor rgb ink
do for [s = 1:|legend|] {
    if (legend[s] ne "") {
        lx = legend_x[s]
        ly = down_at(legend_y[s])
        set label legend[s] at screen across_at(lx + 34), ly left textcolor rgb ink
        if (look[s] != 4 && look[s] != 5) {
            set arrow from screen across_at(lx), ly to screen across_at(lx + 26), ly nohead \
                linecolor rgb colour[s] linewidth (look[s] == 3 ? 9 : 2.2) \
                dashtype dash(s)
        }
        if (look[s] >= 4) {
            set label "" at screen across_at(lx + (look[s] == 6 ? 13 : 20)), ly \
                point pointtype (look[s] == 5 ? 6 : 7) pointsize (look[s] == 5 ? 1.6 : 0.9) \
                linewidth 2 linecolor rgb colour[s]
        }
    }
}
set tics font ",11"
set multiplot
do for [p = 1:|panel_title|] {
    cell = width / real(across)
    cell_x = cell * ((p - 1) % across)
    cell_y = top + row_height * ((p - 1) / across)
    set lmargin at screen across_at(cell_x + 86)
    set rmargin at screen across_at(cell_x + cell - 24)
    set tmargin at screen down_at(cell_y + title_height)
    set bmargin at screen down_at(cell_y + row_height - 62)
    set label panel_title[p] at screen across_at(cell_x + cell / 2 + 12), down_at(cell_y + 14) \
        center font "DejaVu Sans Bold,12" textcolor rgb ink
    set label x_label[p] at graph 0.5, screen down_at(cell_y + row_height - 17) \
        center font ",12" textcolor rgb faint
    set label y_label[p] at screen across_at(cell_x + 17), graph 0.5 \
        center rotate by 90 font ",12" textcolor rgb faint
    unset logscale
    eval x_axis[p]
    eval y_axis[p]
    if (mark[p] ne "") {
        set arrow from first mark_x[p], graph 0 to first mark_x[p], graph 1 nohead \
            dashtype 2 linecolor rgb faint
        set label mark[p] at first mark_x[p], graph 0 offset 0.5, 0.7 font ",11" textcolor rgb faint
    }
    if (is_empty[p]) {
        set label "Nothing to draw:\nno value fits the axes." at graph 0.5, 0.62 \
            center front font ",11" textcolor rgb ink
    }
    block = (p - 1) * |legend| - 1
    plot for [s = 1:|legend|] data index block + s using 1:(look[s] == 0 ? $2 : NaN) \
            with filledcurves closed fillstyle transparent solid 0.2 noborder \
            linecolor rgb colour[s], \
        for [s = 1:|legend|] data index block + s using 1:(look[s] == 3 ? $2 : NaN) \
            with filledcurves y=0 fillstyle solid border linewidth 0.5 linecolor rgb colour[s], \
        for [s = |legend|:1:-1] data index block + s \
            using 1:(look[s] == 1 || look[s] == 2 || look[s] == 6 ? $2 : NaN) with lines \
            linewidth (look[s] == 2 ? 1.4 : 2) dashtype dash(s) linecolor rgb colour[s], \
        for [s = |legend|:1:-1] data index block + s using 1:(look[s] >= 4 ? $2 : NaN) with points \
            pointtype (look[s] == 5 ? 6 : 7) linewidth 2 linecolor rgb colour[s] \
            pointsize (look[s] == 5 ? 1.6 : look[s] == 6 ? 0.5 : 0.9)
    unset label
    unset arrow
}
unset multiplot

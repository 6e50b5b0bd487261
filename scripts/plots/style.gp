# The look that every plot shares. Sizes are in points; the PNG is the SVG at twice the size.
reset
if (format eq "svg") {
    set terminal svg size width, height dynamic noenhanced font "DejaVu Sans,13" background "white"
} else {
    set terminal pngcairo size 2 * width, 2 * height noenhanced font "DejaVu Sans,13" \
        fontscale 1.5 linewidth 2 pointscale 2 background "white"
}
set output name.".".format
ink = "#1d2329"
faint = "#56606a"
set border 3 linecolor rgb "#9aa3ab"
set tics nomirror out scale 0.5, 0 textcolor rgb faint
set grid back linetype 1 linewidth 0.6 linecolor rgb "#e3e7eb"
set key Left reverse samplen 2 textcolor rgb ink
set xlabel textcolor rgb ink
set ylabel textcolor rgb ink
set title heading font "DejaVu Sans Bold,15" textcolor rgb ink

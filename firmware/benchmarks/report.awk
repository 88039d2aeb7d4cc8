# Reads the manual's table of board figures, then the benchmarks' flat JSON Lines. Prints the table
# with today's figures unless `quiet` is set, and fails if one is more than 5% above the manual's.

function field(name,    text) {
    if (!match($0, "\"" name "\":[^,}]*")) return ""
    text = substr($0, RSTART + length(name) + 3, RLENGTH - length(name) - 3)
    gsub(/"/, "", text)
    return text
}

function show(name, figure, cells) {
    if (!quiet) printf "| %-32s | %-6s |%s\n", name, figure, cells
}

BEGIN { boards = split("microbit mps2-m3 mps2 mps2-m33", board, " ") }

NR == FNR {
    if (split($0, cell, / *\| */) < boards + 4 || cell[3] !~ /^(mean|worst|setup|flash|ram|stack)$/) next
    gsub(/`/, "", cell[2])
    name[++rows] = cell[2]
    figure[rows] = cell[3]
    for (b = 1; b <= boards; b++) stated[rows, b] = cell[3 + b]
    next
}

{
    for (r = 1; r <= rows; r++)
        for (b = 1; b <= boards; b++)
            if (field("case") == name[r] && field("board") == board[b] && field(figure[r]) != "")
                measured[r, b] = field(figure[r])
}

END {
    show("Case", "Figure", "       M0 |       M3 |      M4F |      M33 |")
    for (r = 1; r <= rows; r++) {
        cells = ""
        for (b = 1; b <= boards; b++) {
            cells = cells sprintf(" %8s |", measured[r, b])
            if (stated[r, b] == "" || (measured[r, b] != "" && measured[r, b] + 0 <= 1.05 * stated[r, b])) continue
            failures = failures sprintf("regression: %s %s on %s is %s, and the manual says %s\n",
                name[r], figure[r], board[b], measured[r, b], stated[r, b])
        }
        show("`" name[r] "`", figure[r], cells)
    }
    printf "%s", failures > "/dev/stderr"
    exit (failures != "" || rows == 0)
}

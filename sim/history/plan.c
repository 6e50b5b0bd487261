#include "sim/history/plan.h"

const char *const ROLE_FLAGS[ROLES] = {"--duration-column", "--start-column", "--end-column"};

TimeColumns plan_moment(const Layout *layout, size_t column, Role role)
{
    const Column *columns = layout->columns;
    const bool from_clock = column_is_clock(&columns[column]);
    if (!from_clock && !column_is_date(&columns[column]))
        return (TimeColumns){column, NO_COLUMN};
    size_t partner = NO_COLUMN;
    for (size_t c = 0; c < layout->column_count; c++) {
        if (!(from_clock ? column_is_date(&columns[c]) : column_is_clock(&columns[c])))
            continue;
        const int *rank = columns[c].meaning.rank;
        const bool is_neighbour = from_clock ? c + 1 == column : c == column + 1;
        const bool is_free = rank[ROLE_DURATION] + rank[ROLE_START] + rank[ROLE_END] == 0 &&
                             !columns[c].meaning.is_decoy;
        if ((rank[role] > 0 && rank[role] == columns[column].meaning.rank[role]) ||
            (is_neighbour && is_free && partner == NO_COLUMN))
            partner = c;
    }
    return from_clock && partner != NO_COLUMN ? (TimeColumns){partner, column}
                                              : (TimeColumns){column, partner};
}

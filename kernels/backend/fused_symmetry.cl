/* Operators that mirrors split into blocks, for variable rf_c of each run. rf_x holds the folded
 * input and rf_y the folded output. src/codegen/way_symmetry.c lists a piece's words. */
#define RF_CLEAR_VARIABLE(f, s, run)                                                               \
    RF_UNROLL_4 for (int rf_n = 0; rf_n < RF_ROWS_##s; rf_n++) RF_FOR(rf_b, rf_vars_##f / run)     \
        RF_HOME(f, rf_n, rf_b * run + rf_c) = 0;

#define RF_EACH_PIECE(table, count, words)                                                         \
    RF_ROLLED for (const global uint *rf_piece = rf_columns + table;                               \
                   rf_piece < rf_columns + table + count * words; rf_piece += words)
#define RF_OPEN_PIECE(from, to, columns, rows)                                                     \
    const global uint *const rf_places = rf_piece + 2;                                             \
    const global scalar *const rf_table = rf_weights + rf_piece[1];                                \
    const real *const rf_from = rf_home_##from + rf_c;                                             \
    real *const rf_to = rf_home_##to + rf_c;                                                       \
    real rf_plain[4], rf_x[columns], rf_y[rows];

/* Places are in bytes, which saves an instruction at each. */
#define RF_PLACED(start, i) (*(real *)((char *)(start) + rf_places[i]))

#define RF_BLOCK(unrolling, y, rows, x, columns, table, stride)                                    \
    RF_FOR(rf_i, rows) rf_y[y + rf_i] = 0;                                                         \
    unrolling for (int rf_j = 0; rf_j < columns; rf_j++) RF_FOR(rf_i, rows)                        \
        rf_y[y + rf_i] += (rf_table + rf_j * stride)[table + rf_i] * rf_x[x + rf_j];

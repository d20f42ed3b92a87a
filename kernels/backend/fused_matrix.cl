/* Operators on a matrix unit, which a warp of 32 lanes works together. The host defines RF_UNIT:
 * the rows that the unit takes at once, or 0 to emulate it.
 *
 * One step multiplies a tile of 16 rows by 4 input points with 4 by 8 weights, and adds to 16 rows
 * by an octet of output points. A row is one variable of one element. As the PTX manual lays out
 * mma.m16n8k4, lane 4r + t holds:
 * - of the tile, input point t of rows r and r + 8, its two halves;
 * - of the weights, the one from input point t to column r;
 * - of the sums, columns 2t and 2t + 1 of the same rows, which the host makes points t and t + 4.
 *
 * src/codegen/bands.h says what bands and bursts are. */
#define RF_WARPS (RF_ITEMS / 32)
#define RF_LANE (rf_item % 32)
/* PoCL puts barriers into a loop that starts at 0, even within a task that only some warps take. */
#define RF_FOR_ROLLED(i, n) RF_ROLLED for (uint i = RF_UNIT ? 0 : rf_item / RF_ITEMS; i < (n); i++)
/* Follows the kernel, if that uses it. */
uint rf_constant(uint i);

#define RF_EACH_HALF RF_FOR(rf_h, 2)

/* Each row's element in the tile, and its variable, is a hexadecimal digit of the maps. Rows beyond
 * those used repeat one of them, and are not stored. */
#define RF_DIGIT(low, high) ((rf_h ? high : low) >> RF_LANE / 4 * 4 & 15)
#define RF_TILE_ROWS(per_tile, used, elements_0, elements_1, variables_0, variables_1)             \
    enum { rf_per_tile = per_tile, rf_used = used };                                               \
    uint rf_in_tile[2], rf_variable[2];                                                            \
    RF_EACH_HALF rf_in_tile[rf_h] = RF_DIGIT(elements_0, elements_1);                              \
    RF_EACH_HALF rf_variable[rf_h] = RF_DIGIT(variables_0, variables_1);
#define RF_ROW_SEAT (rf_tile * rf_per_tile + rf_in_tile[rf_h])
#define RF_ROW_MEMBER (RF_ELEMENTS % rf_per_tile ? RF_LESSER(RF_ROW_SEAT, RF_ELEMENTS - 1u) : RF_ROW_SEAT)
#define RF_ROW_IS_USED (8 * rf_h + RF_LANE / 4 < rf_used && RF_ROW_SEAT == RF_ROW_MEMBER)

/* Groups start at different warps, so that all of a compute unit's matrix units get work. */
#define RF_EACH_TASK(count)                                                                        \
    RF_ROLLED for (uint rf_task = (rf_item / 32 + rf_group) % RF_WARPS; rf_task < (count);         \
                   rf_task += RF_WARPS)
#define RF_TASK_BY_TILE(tiles) const uint rf_tile = rf_task % tiles, rf_band = rf_task / tiles;
#define RF_TASK_BY_SLOT(s, per_face)                                                               \
    const uint rf_link = RF_LINK(s, rf_task / per_face).y;                                         \
    const uint rf_tile = rf_link >> 5 & 255, rf_band = (rf_link & 7) * per_face + rf_task % per_face; \
    if (!(rf_link & 8))                                                                            \
        continue;

#define RF_CLEAR_SUMS                                                                              \
    scalar rf_sums[rf_octets][2][2];                                                               \
    RF_FOR(rf_o, rf_octets) RF_EACH_HALF rf_sums[rf_o][rf_h][0] = rf_sums[rf_o][rf_h][1] = 0;

/* The faces of this lane's rows; and those of the whole tile, which every lane must agree on. */
#define RF_READ_SETS(s, sets)                                                                      \
    uint sets[2];                                                                                  \
    RF_EACH_HALF sets[rf_h] = RF_SET(s, RF_ROW_MEMBER);
#define RF_TILE_FACES(sets) (rf_per_tile == 1 ? sets[0] : sets[0] >> 24)
#define RF_ROW_SLOT(sets, bit) (RF_FIRST_SLOT(sets[rf_h]) + popcount(sets[rf_h] & ((bit)-1)))
#define RF_OPEN_FACE(s, bit)                                                                            \
    RF_READ_SETS(s, rf_out_sets)                                                                   \
    const uint rf_out_bit = bit;                                             \
    if (!(RF_TILE_FACES(rf_out_sets) & rf_out_bit))                                                \
        continue;

/* Where this lane's rows start in field f, on the element or face `place`. Left to see the index,
 * NVIDIA's compiler works out every address from it anew. */
#if RF_UNIT
#define RF_HIDE(x) __asm__("" : "+r"(x))
#else
#define RF_HIDE(x)
#endif
#define RF_FIND_ROWS(f, s, place)                                                                  \
    __typeof__(rf_home_##f + 0) rf_row[2];                                                         \
    RF_EACH_HALF                                                                                   \
    {                                                                                              \
        int rf_at = rf_variable[rf_h] * rf_stride_##f + (place)*RF_PITCH_##s + RF_LANE % 4;        \
        RF_HIDE(rf_at);                                                                            \
        rf_row[rf_h] = rf_home_##f + rf_at;                                                        \
    }

/* `fragments` has a bit for each that is not all zeros. */
#define RF_BURST(present, length, place, weights, fragments, negated)                              \
    const global scalar *rf_table = rf_weights + RF_LANE + weights;                                \
    RF_FOR(rf_k, (length + 3) / 4) if (fragments >> rf_k * rf_octets & ((1 << rf_octets) - 1))     \
    {                                                                                              \
        const int rf_step = 4 * rf_k < length - 4 ? 4 * rf_k : length - 4;                         \
        scalar rf_x[2][RF_PEERS];                                                                  \
        RF_EACH_HALF RF_FOR(rf_t, RF_PEERS) rf_x[rf_h][rf_t] =                                     \
            (present) ? (rf_row[rf_h] + place)[rf_step + RF_PEER(rf_t)] : 0;                       \
        RF_FOR(rf_o, rf_octets) if (fragments >> (rf_k * rf_octets + rf_o) & 1) rf_multiply(       \
            rf_sums[rf_o], rf_x, rf_table + (rf_k * rf_octets + rf_o) * 32, RF_LANE, negated);     \
    }
#define RF_POINT_BURST(f, s, length, place, weights, used, fragments, negated)                     \
    if (used) {                                                                                    \
        RF_FIND_ROWS(f, s, RF_ROW_MEMBER)                                                          \
        RF_BURST(true, length, place, weights, fragments, negated)                                 \
    }
#define RF_FACE_BURST(f, s, length, place, weights, bit, fragments, negated)                       \
    if (RF_TILE_FACES(rf_sets) & bit) {                                                            \
        RF_FIND_ROWS(f, s, RF_ROW_SLOT(rf_sets, bit))                                              \
        RF_BURST(rf_sets[rf_h] & bit, length, place, weights, fragments, negated)                  \
    }

#define RF_PUT(f, s, row, present, place, count)                                                   \
    RF_FIND_ROWS(f, s, row)                                                                        \
    RF_EACH_HALF RF_FOR(rf_j, 2 * rf_octets)                                                       \
        if (RF_ROW_IS_USED & ((present) != 0) & (RF_LANE % 4 + 4 * rf_j < count))                  \
            (rf_row[rf_h] + place)[4 * rf_j] = rf_sums[rf_j / 2][rf_h][rf_j % 2];
#define RF_PUT_POINTS(f, s, place, count) RF_PUT(f, s, RF_ROW_MEMBER, true, place, count)
#define RF_PUT_FACE(f, s, place, count)                                                            \
    RF_PUT(f, s, RF_ROW_SLOT(rf_out_sets, rf_out_bit), rf_out_sets[rf_h] & rf_out_bit, place, count)

/* Emulated lanes cannot trade, so each reads for itself what the four of its row would hold. */
#define RF_PEERS (RF_UNIT ? 1 : 4)
#define RF_PEER(t) (RF_UNIT ? 0 : (t) - (int)(RF_LANE % 4))

/* The assembly is volatile, or it could be moved into a branch that only some lanes take. */
static inline __attribute__((always_inline)) void
rf_multiply(scalar sums[2][2], scalar x[2][RF_PEERS], const global scalar *weight, int lane,
            bool negated)
{
#if RF_UNIT == 16
    __asm__ volatile("mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 "
                     "{%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
                     : "+d"(sums[0][0]), "+d"(sums[0][1]), "+d"(sums[1][0]), "+d"(sums[1][1])
                     : "d"(x[0][0]), "d"(x[1][0]), "d"(negated ? -*weight : *weight));
#elif RF_UNIT == 8
    const double w = negated ? -*weight : *weight;
    RF_EACH_HALF
    __asm__ volatile("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};"
                     : "+d"(sums[rf_h][0]), "+d"(sums[rf_h][1])
                     : "d"(x[rf_h][0]), "d"(w));
#else
    RF_EACH_HALF RF_FOR(j, 2) RF_FOR(t, 4)
        sums[rf_h][j] += (negated ? -x[rf_h][t] : x[rf_h][t]) * weight[4 * (2 * (lane % 4) + j) + t - lane];
#endif
}

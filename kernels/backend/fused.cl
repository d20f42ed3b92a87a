/* The words that fused element kernels are written in. The host defines RF_CPU, RF_ELEMENTS (in a
 * group) and RF_ITEMS, and for each space s its RF_SPAN_s, RF_ROWS_s and so on.
 *
 * At a point, rf_e is the element, rf_g its place in the group, rf_p the point's number in
 * matrices, rf_row its row in operator tables and rf_n its place on chip. On a face, rf_q counts
 * the points of rf_face. src/codegen/face_table.c describes the links. */
#define RF_UNROLL _Pragma("unroll")
#define RF_UNROLL_4 _Pragma("unroll 4")
#define RF_ROLLED _Pragma("nounroll")
#define RF_FOR(i, n) RF_UNROLL for (int i = 0; i < (n); i++)

/* Every parameter adds to the time of a launch, so these travel as one. The prefixes keep the
 * members safe from the macros of a prelude. */
typedef struct {
    uint rf_elements, rf_groups;
    struct {
        ulong rf_offset, rf_stride;
        uint rf_points, rf_lane;
    } rf_layouts[RF_MATRICES];
    uint rf_starts[RF_TABLES];
} rf_shapes;

#define RF_TABLE(type, name, i)                                                                    \
    const global type *const name = (const global type *)(rf_tables + rf_shape.rf_starts[i]);

/* With the pointer m_data, this makes what RF_MATRIX would. */
#define RF_LAYOUT(m, i)                                                                            \
    const ulong m##_offset = rf_shape.rf_layouts[i].rf_offset,                                     \
                m##_stride = rf_shape.rf_layouts[i].rf_stride;                                     \
    const uint m##_points = rf_shape.rf_layouts[i].rf_points,                                      \
               m##_lane = rf_shape.rf_layouts[i].rf_lane;

#define RF_BUFFER(m) (m##_data + m##_offset + m##_lane)
#define RF_WRITABLE(link) ((link).y & 16)
#define RF_PERMUTED(s, link, q)                                                                    \
    (RF_PERMUTES_##s ? rf_permutations_##s[((link).y >> 13) * RF_PITCH_##s + (q)] : (q))
#define RF_RECORD(s, group) (rf_links_##s + (ulong)(group) * RF_WORDS_##s)
#define RF_NAME_LINKS(s, memory, record)                                                           \
    const memory uint2 *const rf_own_links_##s = (const memory uint2 *)(record);                   \
    const memory uint *const rf_own_sets_##s = (const memory uint *)(record) + 2 * RF_LINKS_##s;
#define RF_FIND_LINKS(s) RF_NAME_LINKS(s, global, RF_RECORD(s, rf_group))
#define RF_LINK(s, i) rf_own_links_##s[i]
#define RF_SET(s, i) rf_own_sets_##s[i]

#define RF_REAL_AT(m, p, v, e) (*(global real *)&RF_AT(m, p, v, e))

/* A group that is shut out still meets its barriers, for PoCL 3.1 miscompiles an early return. */
#define RF_GATE(m, group, open)                                                                    \
    {                                                                                              \
        const uint rf_first = (group)*RF_ELEMENTS;                                                 \
        bool rf_any = false;                                                                       \
        RF_FOR(rf_g, RF_ELEMENTS)                                                                  \
        rf_any |= RF_AT(m, 0, 0, RF_LESSER(rf_first + rf_g, rf_shape.rf_elements - 1)) != 0;             \
        open &= rf_any;                                                                            \
    }

/* PoCL 3.1 miscompiles some loops that have barriers, even for one turn, if it can see that rf_item
 * stays the same. Other drivers can spare a shut group its last turn. */
#ifdef POCL_DEVICE_ADDRESS_BITS
#define RF_SAME_EACH_TURN const volatile
#define RF_END_IF_SHUT
#else
#define RF_SAME_EACH_TURN const
#define RF_END_IF_SHUT if (!rf_open) break;
#endif

/* Moves on to this work-group's next open group, or else to its last. It reads the gates of several
 * together, and so waits once for them all. rf_gates has a bit for each that is left, below a 1. */
#define RF_GATES_AT_ONCE (RF_ELEMENTS > 8 ? 1 : 8 / RF_ELEMENTS)
#define RF_FIND_OPEN                                                                               \
    for (const uint rf_step = get_num_groups(0);; rf_group += rf_step) {                           \
        if (rf_gates == 1) {                                                                       \
            rf_gates <<= RF_GATES_AT_ONCE;                                                         \
            RF_FOR(rf_k, RF_GATES_AT_ONCE)                                                         \
            {                                                                                      \
                bool rf_next_open = true;                                                          \
                RF_GATES(rf_group + rf_k * rf_step, rf_next_open)                                  \
                rf_gates |= (uint)rf_next_open << rf_k;                                            \
            }                                                                                      \
        }                                                                                          \
        rf_open = rf_gates & 1;                                                                    \
        rf_gates >>= 1;                                                                            \
        if (rf_open || rf_group + rf_step >= rf_shape.rf_groups)                                   \
            break;                                                                                 \
    }                                                                                              \
    RF_END_IF_SHUT

/* Ends a loop unless field f, on space s, is other than 0 for one of the group's elements. All must
 * have read it before any goes on. */
#define RF_END_UNLESS(f, s)                                                                        \
    bool rf_goes_on = false;                                                                       \
    RF_FOR(rf_g, RF_ELEMENTS)                                                                      \
    if (rf_open && RF_MEMBER(rf_g) < rf_shape.rf_elements)                                         \
        rf_goes_on |= RF_MEMBER_VALUE(f, s, rf_g) != 0;                                            \
    RF_SYNC                                                                                        \
    if (!rf_goes_on)                                                                               \
        break;

#if RF_DEALT
#define RF_FIND_MEMBERS                                                                            \
    const global uint *const rf_own_members = rf_members + (ulong)rf_group * RF_ELEMENTS;
#define RF_MEMBER(g) rf_own_members[g]
#else
#define RF_MEMBER(g) (rf_group * RF_ELEMENTS + (g))
#endif

#if RF_CPU

/* There is no other work-item. But PoCL 7 puts barriers into any loop that all work-items take
 * alike, and then miscompiles some; behind this test it can prove that of none. */
#define RF_ENTER                                                                                   \
    if (rf_item)                                                                                   \
        return;
#define RF_CHIP
#define RF_SYNC
/* A point's variables lie together: a span apart, they would share a set of the cache. */
#define RF_HOME(f, n, v) (rf_home_##f + (n)*rf_vars_##f)[v]
#define RF_MEMBER_VALUE(f, s, g) ((const scalar *)rf_home_##f)[g]
#define RF_POINT_STEP(f) rf_vars_##f
#define RF_VARIABLE_STEP(f) 1
#define RF_WEIGHT(table, m, width, rows) rf_weights[(table) + rf_row * (width) + (m)]
#define RF_COLUMN(table, bits, m, width, rows) rf_columns[(table) + rf_row * (width) + (m)]

#define RF_EACH_REDUCED(count, most, outputs) RF_UNROLL_4 for (int rf_m = 0; rf_m < (count); rf_m++)

/* Four run side by side, so that each waits less. The last may go round to points that were seen. */
#define RF_EXTREME(function, f, s, result)                                                         \
    {                                                                                              \
        real rf_best[4] = {result, result, result, result};                                        \
        RF_ROLLED for (uint rf_m = 0; rf_m < RF_ROWS_##s; rf_m += 4) RF_FOR(rf_k, 4)               \
            rf_best[rf_k] = function(rf_best[rf_k], RF_HOME(f, (rf_m + rf_k) % RF_ROWS_##s, rf_v)); \
        result = function(function(rf_best[0], rf_best[1]), function(rf_best[2], rf_best[3]));     \
    }

/* A tile is rf_tile_rows of an operator, from this point on, by rf_tile_vars variables from rf_c
 * on. Rows past the operator's last repeat it, and are not used. */
#define RF_EACH_TILE(run) RF_ROLLED for (int rf_c = 0; rf_c < (run); rf_c += rf_tile_vars)
#define RF_EACH_SUM RF_FOR(rf_r, rf_tile_rows) RF_FOR(rf_v, rf_tile_vars)
#define RF_CLEAR_TILE                                                                              \
    real rf_sums[rf_tile_rows][rf_tile_vars];                                                      \
    RF_EACH_SUM rf_sums[rf_r][rf_v] = 0;
#define RF_TILE_TERM(f, point, var, sign, table, width, rows)                                      \
    RF_ROLLED for (int rf_m = 0; rf_m < (width); rf_m++) RF_EACH_SUM rf_sums[rf_r][rf_v] +=        \
        sign(rf_weights + (table) + RF_LESSER(rf_row + rf_r, (rows)-1) * (width))[rf_m] *                \
        RF_HOME(f, (point) + rf_m, (var) + rf_c + rf_v);
#define RF_KEEP_TILE(tile, var) RF_EACH_SUM tile[rf_r][(var) + rf_c + rf_v] = rf_sums[rf_r][rf_v];

/* A core takes groups in order, so while it reads for one it asks for the next one's memory. PoCL's
 * prefetch() does nothing. */
#if defined(__clang__) && (defined(__x86_64__) || defined(__aarch64__))
#define RF_PREFETCH(p) __builtin_prefetch((const void *)(size_t)(p), 0, 2)
#else
#define RF_PREFETCH(p) prefetch(p, 1)
#endif
#define RF_LINE (64 / sizeof(scalar))
#define RF_LOAD(m, p, v, e)                                                                        \
    (RF_PREFETCH(&RF_AT(m, p, v, e) + m##_points * RF_LANES), RF_REAL_AT(m, p, v, e))
#define RF_STORE(place, value) place = (value)

#define RF_HAS(s, face) RF_SET(s, face)
#define RF_SLOT(s, face) (face)

#if RF_WIDTH == 1
#define RF_IF_ACTIVE(s, face, value, otherwise) (value)
#else
constant RF_MASK rf_lane_bits[16] __attribute__((aligned(128))) = {
    1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768};
#define RF_IF_ACTIVE(s, face, value, otherwise)                                                    \
    ((*(constant mask *)rf_lane_bits & (mask)(RF_MASK)RF_SET(s, face)) != 0 ? (value)              \
                                                                            : (real)(otherwise))
#endif

#define RF_EACH_POINT(s) RF_ROLLED for (int rf_n = 0; rf_open && rf_n < RF_ROWS_##s; rf_n++)
#define RF_PLACE_POINT(s)                                                                          \
    const int rf_g = 0, rf_p = rf_n, rf_row = rf_n;                                                \
    const ulong rf_e = (ulong)rf_group * RF_ELEMENTS;

#define RF_EACH_FACE(s)                                                                            \
    RF_ROLLED for (int rf_face = 0; rf_face < RF_FACES_##s; rf_face++) if (rf_open && RF_HAS(s, rf_face))
#define RF_EACH_FACE_POINT(s) RF_ROLLED for (int rf_q = 0; rf_q < RF_COUNT_##s(rf_face); rf_q++)
#define RF_PLACE_FACE_POINT(s)                                                                     \
    const int rf_g = 0, rf_p = RF_FIRST_##s(rf_face) + rf_q;                                       \
    const int rf_row = rf_face * RF_PITCH_##s + rf_q, rf_n = rf_row;                               \
    const ulong rf_e = (ulong)rf_group * RF_ELEMENTS;
#define RF_HERE 1

/* A whole face moves between its buffer and `tray` at once, a lane at a time. */
#define RF_EACH_ITEM(s, m, tray, vars, wanted, ahead, statement)                                   \
    RF_ROLLED for (int rf_l = 0; rf_l < RF_WIDTH; rf_l++)                                          \
    {                                                                                              \
        const uint2 rf_link = RF_LINK(s, rf_face * RF_WIDTH + rf_l);                               \
        const uint rf_ahead = RF_LINK(s, rf_face * RF_WIDTH + rf_l + RF_WORDS_##s / 2).x;          \
        for (int rf_i = 0; ahead && rf_i < vars * RF_COUNT_##s(rf_face); rf_i += RF_LINE)          \
            RF_PREFETCH(RF_BUFFER(m) + rf_ahead + rf_i);                                           \
        if (wanted)                                                                                \
            RF_UNROLL_4 for (int rf_q = 0; rf_q < RF_COUNT_##s(rf_face); rf_q++)                   \
            {                                                                                      \
                global scalar *rf_far = RF_BUFFER(m) + rf_link.x + RF_PERMUTED(s, rf_link, rf_q);  \
                scalar *rf_near = (scalar *)tray[rf_q] + rf_l;                                     \
                RF_FOR(rf_v, vars) statement;                                                      \
            }                                                                                      \
    }
#define RF_FILL_TRAY(s, m, tray, vars)                                                             \
    RF_EACH_ITEM(s, m, tray, vars, 1, 1,                                                           \
                 rf_near[rf_v * RF_WIDTH] = rf_far[rf_v * RF_COUNT_##s(rf_face)])
#define RF_EMPTY_TRAY(s, m, tray, vars)                                                            \
    RF_EACH_ITEM(s, m, tray, vars, RF_WRITABLE(rf_link), 0,                                        \
                 rf_far[rf_v * RF_COUNT_##s(rf_face)] = rf_near[rf_v * RF_WIDTH])
#define RF_GATHER(s, m, tray, v) tray[rf_q][v]
#define RF_SCATTER(s, m, tray, v, value) tray[rf_q][v] = (value)

#else

#define RF_ENTER
#define RF_CHIP local
#define RF_SYNC barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
#define RF_HOME(f, n, v) (rf_home_##f + (n))[(v)*rf_stride_##f]
#define RF_MEMBER_VALUE(f, s, g) RF_HOME(f, (g)*RF_PITCH_##s, 0)
#define RF_POINT_STEP(f) 1
#define RF_VARIABLE_STEP(f) rf_stride_##f
#define RF_WEIGHT(table, m, width, rows) (rf_weights + rf_row)[(table) + (m) * (rows)]
#define RF_COLUMN(table, bits, m, width, rows)                                                     \
    ((rf_columns + rf_row)[(table) + (m) / (32 / (bits)) * (rows)] >>                              \
     (m) % (32 / (bits)) * (bits)&0xffffffffu >> (32 - (bits)))

#if RF_STREAMS
#if RF_DOUBLE
#define RF_PTX_TYPE "f64"
#define RF_PTX_REGISTER "d"
#else
#define RF_PTX_TYPE "f32"
#define RF_PTX_REGISTER "f"
#endif
static inline __attribute__((always_inline)) scalar rf_stream_in(const global scalar *rf_from)
{
    scalar rf_x;
    __asm__ volatile("ld.global.L1::no_allocate." RF_PTX_TYPE " %0, [%1];"
                     : "=" RF_PTX_REGISTER(rf_x) : "l"(rf_from));
    return rf_x;
}
#define RF_READ(place) rf_stream_in(&place)
#define RF_STORE(place, value)                                                                     \
    __asm__ volatile("st.global.L1::no_allocate." RF_PTX_TYPE " [%0], %1;"                         \
                     ::"l"(&place), RF_PTX_REGISTER(value) : "memory")
#else
#define RF_READ(place) (place)
#define RF_STORE(place, value) place = (value)
#endif
#define RF_LOAD(m, p, v, e) RF_READ(RF_REAL_AT(m, p, v, e))

#if RF_PTX
#define RF_FETCH(p) __asm__ volatile("prefetch.global.L2 [%0];" ::"l"(p))
#else
#define RF_FETCH(p) prefetch(p, 1)
#endif

/* A sector of the cache holds eight words. */
#define RF_FETCH_WORDS(words, count)                                                               \
    if (8 * rf_item < (count))                                                                     \
        RF_FETCH((words) + 8 * rf_item);
#define RF_FETCH_LINKS(s) RF_FETCH_WORDS(RF_RECORD(s, rf_later), RF_WORDS_##s)
#define RF_FETCH_MEMBERS RF_FETCH_WORDS(rf_members + (ulong)rf_later * RF_ELEMENTS, RF_ELEMENTS)

/* Every phase reads the records, and in the first cache they might not last. */
#define RF_COPY(to, from, count)                                                                   \
    RF_FOR(rf_k, ((count) + RF_ITEMS - 1) / RF_ITEMS)                                              \
    if (rf_k * RF_ITEMS + rf_item < (count))                                                       \
        to[rf_k * RF_ITEMS + rf_item] = from[rf_k * RF_ITEMS + rf_item];
#define RF_MAKE_ROOM_FOR_LINKS(s) local uint2 rf_copied_links_##s[RF_WORDS_##s / 2];
#define RF_COPY_LINKS(s) RF_COPY(rf_copied_links_##s, rf_own_links_##s, RF_WORDS_##s / 2)
#define RF_USE_COPIED_LINKS(s) RF_NAME_LINKS(s, local, rf_copied_links_##s)
#define RF_MAKE_ROOM_FOR_MEMBERS local uint rf_copied_members[RF_ELEMENTS];
#define RF_COPY_MEMBERS RF_COPY(rf_copied_members, rf_own_members, RF_ELEMENTS)
#define RF_USE_COPIED_MEMBERS const local uint *const rf_own_members = rf_copied_members;

/* Of `count` points, which is at most `most`, this one of a reduction's `outputs` takes its share. */
#define RF_EACH_REDUCED(count, most, outputs)                                                      \
    RF_UNROLL for (uint rf_k = 0, rf_m = rf_p; rf_k < (most); rf_k += outputs, rf_m += outputs)    \
        if (rf_m < (count))

#define RF_HAS(s, face) (RF_SET(s, rf_g) >> (face)&1)
#define RF_FIRST_SLOT(set) ((set) >> 8 & 0xffff)
#define RF_SLOT(s, face) (RF_FIRST_SLOT(RF_SET(s, rf_g)) + popcount(RF_SET(s, rf_g) & ((1u << (face)) - 1)))
#define RF_IF_ACTIVE(s, face, value, otherwise) (value)

/* Written so that the compiler drops the loop when the group is wide enough. */
#define RF_EACH_POINT(s)                                                                           \
    RF_ROLLED for (uint rf_pass = 0, rf_n = rf_item; rf_pass < RF_SPAN_##s;                        \
                   rf_pass += RF_ITEMS, rf_n += RF_ITEMS) if (rf_open && rf_n < RF_SPAN_##s)
#define RF_PLACE_POINT(s)                                                                          \
    const uint rf_g = rf_n / RF_PITCH_##s, rf_p = rf_n % RF_PITCH_##s, rf_row = rf_p;              \
    const uint rf_e = RF_MEMBER(rf_g);                                                             \
    const bool rf_here = rf_e < rf_shape.rf_elements && rf_p < RF_ROWS_##s;
#define RF_PLACE_FACE_POINT(s)                                                                     \
    const uint2 rf_link = RF_LINK(s, rf_n / RF_PITCH_##s);                                         \
    const uint rf_q = rf_n % RF_PITCH_##s, rf_face = rf_link.y & 7, rf_g = rf_link.y >> 5 & 255;   \
    const uint rf_p = RF_FIRST_##s(rf_face) + rf_q, rf_row = rf_face * RF_PITCH_##s + rf_q;        \
    const uint rf_e = RF_MEMBER(rf_g);                                                             \
    const bool rf_here = rf_link.y & 8 && rf_q < RF_COUNT_##s(rf_face);
#define RF_HERE rf_here

#define RF_FAR(s, m, v)                                                                            \
    (RF_BUFFER(m) + rf_link.x + RF_PERMUTED(s, rf_link, rf_q))[(v)*RF_COUNT_##s(rf_face)]
#define RF_GATHER(s, m, tray, v) RF_READ(RF_FAR(s, m, v))
#define RF_SCATTER(s, m, tray, v, value)                                                           \
    if (RF_WRITABLE(rf_link))                                                                      \
    RF_STORE(RF_FAR(s, m, v), value)

#endif

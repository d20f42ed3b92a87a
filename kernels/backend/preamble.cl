/* The start of every generated program. Ahead of it the host defines RF_SCALAR (float or double),
 * RF_DOUBLE, RF_MASK (the integer of that size), RF_LANES (of the layout) and RF_WIDTH (of `real`). */
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

/* A constant index outside its array is an error. Wide vectors are passed only within a program,
 * so the way in which they are passed is no news. */
#ifdef __clang__
#pragma clang diagnostic error "-Warray-bounds"
#pragma clang diagnostic ignored "-Wunknown-warning-option"
#pragma clang diagnostic ignored "-Wpsabi"
#pragma clang diagnostic ignored "-Wpass-failed"
/* Shows the compiler an index, if it is constant, in code that never runs. Classes 12 and 13 are
 * structures and unions, to which nothing can be added. */
#define RF_CHECK(array, i)                                                                         \
    (rf_never() ? (void)(__builtin_choose_expr(                                                    \
                             __builtin_classify_type(array[0]) / 2 == 6, 0,                        \
                             array[(long)__builtin_choose_expr(__builtin_constant_p(i), i, 0)]) +  \
                         0)                                                                        \
                : (void)0)
#else
#define RF_CHECK(array, i) (void)0
#endif
#define RF_WITHIN(bound, i) (RF_CHECK(bound, (i)), (i))

/* A raw program may ask for OpenCL C 1.1, which has no static functions. */
#if __OPENCL_C_VERSION__ >= 120
#define RF_STATIC static
#else
#define RF_STATIC
#endif

RF_STATIC bool rf_never(void)
{
    return false;
}

/* What these would tell a body depends on the layout, so a call to one does not compile. */
#define RF_HIDE_WORK_ITEM                                                                          \
    struct rf_not_for_bodies *get_global_id, *get_local_id, *get_group_id, *get_global_size,       \
        *get_local_size, *get_num_groups

/* Starts a kernel whose groups have one work-item. PoCL 7 puts barriers into any loop that all
 * work-items take alike, and then miscompiles some; behind this test it can prove that of none. */
#define RF_LONE_ITEM                                                                               \
    if (get_local_id(0))                                                                           \
    return

/* Code that follows a caller's uses these, for the caller may have taken the names min and max. They
 * are also shorter than fmin and fmax, and like them pass over a NaN if `best` is none. */
#define RF_LESSER(best, x) ((x) < (best) ? (x) : (best))
#define RF_GREATER(best, x) ((x) > (best) ? (x) : (best))

#define RF_PASTE(a, b) a##b
#define RF_JOIN(a, b) RF_PASTE(a, b)

typedef RF_SCALAR scalar;
#if RF_WIDTH == 1
typedef scalar real;
typedef int mask;
#define ANY(condition) (condition)
#else
typedef RF_JOIN(RF_SCALAR, RF_WIDTH) real;
typedef RF_JOIN(RF_MASK, RF_WIDTH) mask;
#define ANY(condition) any((mask)(condition) != 0)
/* PoCL's any() takes the vector apart, where the compiler's own needs one instruction. Oclgrind,
 * for one, cannot run the latter. */
#if defined(POCL_DEVICE_ADDRESS_BITS) && defined(__has_builtin)
#if __has_builtin(__builtin_reduce_or)
#undef ANY
#define ANY(condition) (__builtin_reduce_or((mask)(condition) != 0) < 0)
#endif
#endif
#endif

/* A matrix as parameters of a kernel. Its shape is left to run time, so programs are shared. */
#define RF_MATRIX(type, m)                                                                         \
    global type *m##_data, ulong m##_offset, ulong m##_stride, uint m##_points, uint m##_lane
/* The same layout as members of the struct rf_pack, and as constants again. */
#define RF_PACK_LAYOUT(m)                                                                          \
    ulong m##_offset, m##_stride;                                                                  \
    uint m##_points, m##_lane;
#define RF_UNPACK_LAYOUT(m)                                                                        \
    const ulong m##_offset = rf_pack.m##_offset, m##_stride = rf_pack.m##_stride;                  \
    const uint m##_points = rf_pack.m##_points, m##_lane = rf_pack.m##_lane;
#define RF_PRESENT(m) (m##_points != 0)

/* Entry (p, v, e) of a matrix. Each index is evaluated once, since it may be a caller's `j++`. */
RF_STATIC ulong rf_place(ulong p, ulong e, uint points)
{
    return (e / RF_LANES * points + p) * RF_LANES + e % RF_LANES;
}
#define RF_AT(m, p, v, e)                                                                          \
    m##_data[m##_offset + (v) * m##_stride +                                                       \
             rf_place(p, (ulong)(e) + (RF_LANES > 1 ? m##_lane : 0), m##_points)]

/* Variable v of the entry that a view's item stands for. */
#define RF_VIA(m, item, v) m##_data[(item) + (v) * m##_stride]

/* The point and element of work-item i, in the order of memory. */
#define RF_POINT(i, points) ((i) / RF_LANES % (points))
#define RF_ELEMENT(i, points) ((i) / RF_LANES / (points) * RF_LANES + (i) % RF_LANES)

/* Visits a work-item's run of entries as rf_item. The loop steps over the lanes past the last
 * element, for a test of each entry would cost the vectors their speed. */
#define RF_FOR_RUN(run, points)                                                                    \
    const ulong rf_spare = rf_elements % RF_LANES, rf_whole = (rf_elements - rf_spare) * (points); \
    const ulong rf_start = (ulong)get_global_id(0) * (run);                                        \
    const ulong rf_padded = rf_whole + (rf_spare ? RF_LANES * (ulong)(points) : 0);                \
    const ulong rf_stop = RF_LESSER(rf_start + (run), rf_padded);                                  \
    for (ulong rf_from = rf_start, rf_to; rf_from < rf_stop;                                       \
         rf_from = RF_GREATER(rf_to, rf_from + RF_LANES))                                          \
        for (ulong rf_item = (rf_to = rf_from < rf_whole ? RF_LESSER(rf_stop, rf_whole)            \
                                                         : rf_from + rf_spare, rf_from);           \
             rf_item < rf_to; rf_item++)

/* One face of one element. The offset is negative if the face is inactive. */
typedef struct {
    long offset;
    int permutation, is_read_only;
} rf_link;

/* A point among those of all faces: its face, its number there, and that face's count. */
typedef struct {
    int face, point, count;
} rf_face_point;

/* The start of every generated program. Ahead of it the host defines RF_SCALAR (float or double),
 * RF_MASK (the integer of that size), RF_LANES (of the layout) and RF_WIDTH (of `real`). */
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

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
#endif

/* A matrix as parameters of a kernel. Its shape is left to run time, so programs are shared. */
#define RF_MATRIX(type, m)                                                                         \
    global type *m##_data, ulong m##_offset, ulong m##_stride, uint m##_points, uint m##_lane
#define RF_PRESENT(m) (m##_points != 0)

/* Entry (p, v, e) of a matrix. Each index is evaluated once, since it may be a caller's `j++`. */
static ulong rf_place(ulong p, ulong e, uint points)
{
    return (e / RF_LANES * points + p) * RF_LANES + e % RF_LANES;
}
#define RF_AT(m, p, v, e)                                                                          \
    m##_data[m##_offset + (v) * m##_stride + rf_place(p, (ulong)(e) + m##_lane, m##_points)]

/* Variable v of the entry that a view's item stands for. */
#define RF_VIA(m, item, v) m##_data[(item) + (v) * m##_stride]

/* The point and element of work-item i, in the order of memory. */
#define RF_POINT(i, points) ((i) / RF_LANES % (points))
#define RF_ELEMENT(i, points) ((i) / RF_LANES / (points) * RF_LANES + (i) % RF_LANES)

/* One face of one element. The offset is negative if the face is inactive. */
typedef struct {
    long offset;
    int permutation, is_read_only;
} rf_link;

/* A point among those of all faces: its face, its number there, and that face's count. */
typedef struct {
    int face, point, count;
} rf_face_point;

/* The addressing of elementwise kernels. The host defines RF_DENSE if the kernel covers whole,
 * gapless matrices. It then walks each variable in the order of memory, and works out the index
 * only for expressions that use it. */
#define RF_ELEMENTWISE_PARAMETERS                                                                  \
    ulong rf_count, ulong rf_points, ulong rf_vars, ulong rf_elements, long rf_first, long rf_step

#if RF_DENSE
#define RF_INDEX(j)                                                                                \
    ((RF_ELEMENT(j, rf_points) * rf_vars + get_global_id(1)) * rf_points + RF_POINT(j, rf_points))
#define RF_OPERAND(m, j) m##_data[m##_offset + get_global_id(1) * m##_stride + (j)]
#else
#define RF_INDEX(j) (rf_first + (long)(j) * rf_step)
#define RF_OPERAND(m, j) RF_ITEM(m, RF_INDEX(j) + m##_shift, rf_points, rf_vars)
#endif

/* A CPU takes the last block of lanes, which may hold padding, in a loop of its own. The test would
 * keep the main loop from becoming vector code. */
#if RF_DENSE && RF_LANES > 1
static ulong rf_within_part(ulong item, int last, ulong points, ulong elements)
{
    const ulong last_block = elements / RF_LANES * RF_LANES * points;
    return last ? max(item, last_block) : min(item, last_block);
}
#define RF_IN_PART(item) rf_within_part(item, rf_last, rf_points, rf_elements)
#define RF_FOR_SHARE                                                                               \
    RF_UNROLL for (int rf_last = 0; rf_last < 2; rf_last++)                                        \
        for (ulong rf_batch = RF_IN_PART(RF_SHARE_BEGIN(rf_count)),                                \
                   rf_end = RF_IN_PART(RF_SHARE_END(rf_count));                                    \
             rf_batch < rf_end; rf_batch++)
#define RF_IS_PADDING(j) (rf_last && (j) % RF_LANES >= rf_elements % RF_LANES)
#else
#define RF_FOR_SHARE RF_FOR_BATCHES(rf_batch, rf_count)
#define RF_IS_PADDING(j) false
#endif

/* Item rf_j, the rf_k-th of the batch that starts at rf_batch. */
#define RF_FOR_ITEMS_OF_BATCH                                                                      \
    RF_UNROLL for (int rf_k = 0; rf_k < RF_BATCH; rf_k++) if (rf_j < rf_end && !RF_IS_PADDING(rf_j))
#define rf_j (rf_batch + rf_k * RF_GROUP)

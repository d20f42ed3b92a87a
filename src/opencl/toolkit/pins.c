/* The extensions' tables are frozen: a slot keeps its place for good. */
#include "opencl/toolkit/toolkit.h"

#include <riffle/profile.h>
#include <riffle/warnings.h>

#include <stddef.h>

#define PIN(table, place, slot)                                                                    \
    _Static_assert(offsetof(riffle_##table##_api, slot) == (1 + (place)) * sizeof(void *),         \
                   "the slot " #table "." #slot " has moved")

PIN(elementwise, 0, create);

PIN(exchange, 0, pack_create);
PIN(exchange, 1, unpack_create);
PIN(exchange, 2, download_create);
PIN(exchange, 3, upload_create);

PIN(graph, 0, create);

PIN(krylov, 0, sparse_create);
PIN(krylov, 1, sparse_destroy);
PIN(krylov, 2, product_create);
PIN(krylov, 3, axnpby_create);

PIN(lists, 0, scan_create);
PIN(lists, 1, builder_create);
PIN(lists, 2, builder_bind);
PIN(lists, 3, builder_run);
PIN(lists, 4, builder_destroy);

PIN(opencl, 0, program_create);
PIN(opencl, 1, program_kernel_name);
PIN(opencl, 2, program_destroy);
PIN(opencl, 3, launch_create);
PIN(opencl, 4, native_context);
PIN(opencl, 5, native_device);
PIN(opencl, 6, native_queue);
PIN(opencl, 7, native_buffer);
PIN(opencl, 8, native_event);
PIN(opencl, 9, event_import);
PIN(opencl, 10, context_adopt);
PIN(opencl, 11, matrix_adopt);
PIN(opencl, 12, gl_buffer);
PIN(opencl, 13, image_formats);

PIN(profile, 0, totals_visit);
PIN(profile, 1, runs_visit);
PIN(profile, 2, reset);

PIN(random, 0, create);
PIN(random, 1, counter);

PIN(rebind, 0, swap);

PIN(reduce, 0, create);
PIN(reduce, 1, read);

PIN(warnings, 0, take);

/* A member appended into padding would leave the size, which tells versions apart, as it was. */
#define ENDS_WITH(kind, member)                                                                    \
    _Static_assert(offsetof(riffle_##kind, member) + sizeof((riffle_##kind){0}.member) ==          \
                       sizeof(riffle_##kind),                                                      \
                   "riffle_" #kind " ends in padding")

ENDS_WITH(context_desc, options);
ENDS_WITH(device_info, allocated_bytes);
ENDS_WITH(matrix_desc, data);
ENDS_WITH(matrix_info, bytes);
ENDS_WITH(view_desc, element_indices);
ENDS_WITH(grid, dimensions);
ENDS_WITH(pointwise_desc, grid);
ENDS_WITH(product_desc, beta);
ENDS_WITH(faces_desc, permutations);
ENDS_WITH(element_desc, loops);
ENDS_WITH(kernel_info, bytes);
ENDS_WITH(elementwise_desc, code);
ENDS_WITH(graph_desc, nodes);
ENDS_WITH(scan_desc, reserved);
ENDS_WITH(builder_desc, reserved);
ENDS_WITH(program_desc, options);
ENDS_WITH(launch_desc, natives);
ENDS_WITH(adopt_desc, reserved);
ENDS_WITH(profile_total, bytes);
ENDS_WITH(profile_run, bytes);
ENDS_WITH(random_desc, shift);
ENDS_WITH(reduce_desc, reserved);
ENDS_WITH(sparse_desc, values);
ENDS_WITH(sparse_product_desc, beta);

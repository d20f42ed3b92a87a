/* Where each member of flow.h lies on a 64-bit machine. Members are only ever appended. */
#include <riffle/flow.h>

#define PIN(type, member, offset)                                                                  \
    _Static_assert(sizeof(void *) != 8 || offsetof(type, member) == (offset), #member)
/* One that travels in an array, or within another, cannot grow. */
#define PIN_SIZE(type, bytes) _Static_assert(sizeof(void *) != 8 || sizeof(type) == (bytes), #type)
/* A descriptor must not end in padding, which a later member would take for its own. */
#define PIN_LAST(type, member)                                                                     \
    _Static_assert(sizeof(type) == offsetof(type, member) + sizeof(((type *)0)->member), #type)

PIN(riffle_input, bytes, 8);
PIN(riffle_input, length, 16);
PIN_SIZE(riffle_input, 24);

PIN(riffle_cells, boundary, 8);
PIN(riffle_cells, count, 16);
PIN(riffle_cells, nodes_each, 24);
PIN(riffle_cells, nodes, 32);
PIN_SIZE(riffle_cells, 40);

PIN(riffle_mesh_desc, dims, 8);
PIN(riffle_mesh_desc, node_count, 16);
PIN(riffle_mesh_desc, nodes, 24);
PIN(riffle_mesh_desc, group_count, 32);
PIN(riffle_mesh_desc, groups, 40);
PIN_LAST(riffle_mesh_desc, groups);

PIN(riffle_flow_desc, mesh, 8);
PIN(riffle_flow_desc, mesh_arrays, 32);
PIN(riffle_flow_desc, config, 40);
PIN(riffle_flow_desc, solution, 64);
PIN(riffle_flow_desc, communicator, 88);
PIN(riffle_flow_desc, backend, 96);
PIN(riffle_flow_desc, folder, 104);
PIN(riffle_flow_desc, adjustable_count, 112);
PIN(riffle_flow_desc, adjustable, 120);
PIN(riffle_flow_desc, kept_rows, 128);
PIN(riffle_flow_desc, no_tables, 136);
PIN(riffle_flow_desc, post_action, 140);
PIN(riffle_flow_desc, listener, 144);
PIN(riffle_flow_desc, interrupt, 152);
PIN(riffle_flow_desc, user, 160);
PIN_LAST(riffle_flow_desc, user);

PIN(riffle_flow_clock, time, 8);
PIN(riffle_flow_clock, end_time, 16);
PIN(riffle_flow_clock, dt, 24);
PIN(riffle_flow_clock, steps, 32);
PIN(riffle_flow_clock, rejected, 40);
PIN(riffle_flow_clock, ended, 48);
PIN(riffle_flow_clock, interrupted, 52);

PIN(riffle_block, order, 8);
PIN(riffle_block, points, 16);
PIN(riffle_block, elements, 24);
PIN(riffle_block, first_point, 32);
PIN(riffle_block, numbers, 40);
PIN(riffle_block, reference, 48);
PIN_SIZE(riffle_block, 56);

PIN(riffle_layout, dims, 8);
PIN(riffle_layout, variable_count, 16);
PIN(riffle_layout, variables, 24);
PIN(riffle_layout, primitive, 32);
PIN(riffle_layout, point_count, 40);
PIN(riffle_layout, block_count, 48);
PIN(riffle_layout, blocks, 56);
PIN(riffle_layout, config, 64);

PIN(riffle_names, count, 8);
PIN(riffle_names, names, 16);

PIN(riffle_table, column_count, 8);
PIN(riffle_table, columns, 16);
PIN(riffle_table, row_count, 24);
PIN(riffle_table, latest_count, 32);
PIN(riffle_table, values, 40);

PIN(riffle_result_desc, mesh, 8);
PIN(riffle_result_desc, mesh_arrays, 32);
PIN(riffle_result_desc, solution, 40);
PIN(riffle_result_desc, listener, 64);
PIN(riffle_result_desc, user, 72);
PIN_LAST(riffle_result_desc, user);

PIN(riffle_vtk_desc, order, 8);
PIN(riffle_vtk_desc, divisions, 16);
PIN(riffle_vtk_desc, field_count, 24);
PIN(riffle_vtk_desc, fields, 32);
PIN(riffle_vtk_desc, boundary_count, 40);
PIN(riffle_vtk_desc, boundaries, 48);
PIN_LAST(riffle_vtk_desc, boundaries);

PIN(riffle_vtk_field, components, 8);
PIN(riffle_vtk_field, values, 16);
PIN_SIZE(riffle_vtk_field, 24);

PIN(riffle_vtk, point_count, 8);
PIN(riffle_vtk, cell_count, 16);
PIN(riffle_vtk, field_count, 24);
PIN(riffle_vtk, points, 32);
PIN(riffle_vtk, cell_types, 40);
PIN(riffle_vtk, offsets, 48);
PIN(riffle_vtk, connectivity, 56);
PIN(riffle_vtk, boundaries, 64);
PIN(riffle_vtk, fields, 72);

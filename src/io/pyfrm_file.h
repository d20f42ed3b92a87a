/* An open .pyfrm, from which any elements and nodes can be read. Every index is checked. */
#ifndef RIFFLE_IO_PYFRM_FILE_H
#define RIFFLE_IO_PYFRM_FILE_H

#include "io/pyfrm_records.h"

typedef struct {
    h5_id id, nodes, elements[SHAPE_ELEMENT_TYPES];
    mesh_index node_count;
    mesh_part *outline; /* with no elements, and with every boundary that the codec names */
    GArray *codes;      /* the mesh_link that each entry of the codec stands for */
    GHashTable *turns;  /* for pyfrm_turn_to */
} pyfrm_file;

pyfrm_file *pyfrm_file_open(const char *path, GError **error);
void pyfrm_file_close(pyfrm_file *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(pyfrm_file, pyfrm_file_close)

/* Fills in the rows that an allocated block lists in `global`. Nodes get the file's numbers, and
 * links only their type, face, turn, and global number or boundary. */
bool pyfrm_file_read_elements(const pyfrm_file *file, shape_type type, mesh_block *block,
                              GError **error);

/* Reads the nodes that a part's elements use, and renumbers them. */
bool pyfrm_file_read_nodes(const pyfrm_file *file, mesh_part *part, GError **error);

#endif

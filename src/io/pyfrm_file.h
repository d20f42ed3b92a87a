/* An open .pyfrm, from which any elements and nodes can be read. Every index is checked. */
#ifndef RIFFLE_IO_PYFRM_FILE_H
#define RIFFLE_IO_PYFRM_FILE_H

#include "io/pyfrm_records.h"

#define PYFRM_DAMAGED "the mesh is damaged, so import it again: "

typedef struct {
    h5_id id, nodes, elements[SHAPE_ELEMENT_TYPES];
    mesh_index node_count;
    mesh_part *outline; /* with no elements, and with every boundary that the codec names */
    GArray *codes;      /* the mesh_link that each entry of the codec stands for */
    GHashTable *turns;  /* see pyfrm_turn_of; NULL if no face can have one */
} pyfrm_file;

pyfrm_file *pyfrm_file_open(const char *path, GError **error);
void pyfrm_file_close(pyfrm_file *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(pyfrm_file, pyfrm_file_close)

/* Gives a link its type, face, and global number or boundary. False if they are out of range. */
bool pyfrm_file_decode_face(const pyfrm_file *file, pyfrm_face face, mesh_link *link);

/* Fills in the rows that an allocated block lists in `global`. Nodes get the file's numbers, and
 * links only their turn and what the function above gives. */
bool pyfrm_file_read_elements(const pyfrm_file *file, shape_type type, mesh_block *block,
                              GError **error);

/* Reads the nodes that a part's elements use, and renumbers them. */
bool pyfrm_file_read_nodes(const pyfrm_file *file, mesh_part *part, GError **error);

#endif

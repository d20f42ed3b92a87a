/* The packed records of a .pyfrm. Using the file's own layout in memory spares HDF5 a conversion
 * that is many times slower than the read. */
#ifndef RIFFLE_IO_PYFRM_RECORDS_H
#define RIFFLE_IO_PYFRM_RECORDS_H

#include "io/h5.h"
#include "mesh/part.h"

#define PYFRM_DAMAGED "the mesh is damaged, so import it again: "

enum {
    PYFRM_VERSION = 1,
    PYFRM_NEWEST_VERSION = 2,  /* adds members to an element's record, which are not needed */
    PYFRM_ADDED_VERSION = 101, /* see pyfrm_additions.h */
    PYFRM_CHUNK_ROWS = 8192    /* how many records to hold at a time */
};

/* A face of an element, or a boundary. */
typedef struct __attribute__((packed)) {
    int16_t code;    /* into the file's codec */
    int64_t element; /* -1 for a boundary */
} pyfrm_face;

/* An element's record is its nodes as int64_t, then this. */
typedef struct __attribute__((packed)) {
    int8_t curved;
    pyfrm_face faces[];
} pyfrm_element_tail;

size_t pyfrm_element_bytes(const mesh_block *block);

static inline pyfrm_element_tail *pyfrm_tail_of(const mesh_block *block, char *record)
{
    return (pyfrm_element_tail *)(record + block->node_count * sizeof(int64_t));
}

/* A node's record is its coordinates, then as a uint16_t the number of elements that use it. */
size_t pyfrm_node_bytes(int dims);

h5_id pyfrm_flag_type(void); /* an int8_t, as h5py stores a bool */
h5_id pyfrm_face_type(void);
h5_id pyfrm_element_type(const mesh_block *block);
h5_id pyfrm_node_type(int dims);

#endif

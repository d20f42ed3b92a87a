/* Operators that mirrors split into blocks, on a core. For one variable at a time, the input is
 * folded into sums and differences, each block is multiplied with its sums in registers, and the
 * results are unfolded. Parts that split alike run the same code, each with its own tables. */
#include "codegen/symmetry.h"
#include "codegen/ways.h"

#include <float.h>

enum { MIN_WIDTH = 10, MAX_UNROLLED = 128 /* multiplications */, SPARE_REGISTERS = 4 };
/* Operators come from inverted matrices, so mirrored entries differ in their last few digits. */
enum { TOLERANCE_ULPS = 256, NARROW_TOLERANCE_ULPS = 2 };

typedef struct {
    part part;
    size_t face; /* of the input or the output, whichever has faces */
    symmetry symmetry;
    bool emitted;
} piece;

static size_t part_count(const term *t)
{
    return t->row_faces ? t->row_faces->face_count : 1;
}

static void piece_find(const target *device, const term *t, size_t index, piece *p)
{
    const plan_faces *faces = t->row_faces;
    bool wide = device->real_bytes == sizeof(double);
    p->part = (part){t, faces ? index * faces->max_face_points : 0,
                     faces ? faces->face_points[index] : t->row_count};
    p->face = faces ? index : t->face;
    symmetry_find(&p->part,
                  wide ? TOLERANCE_ULPS * DBL_EPSILON : NARROW_TOLERANCE_ULPS * FLT_EPSILON,
                  &p->symmetry);
}

static riffle_status symmetry_claim(const way_request *request, term_sum *sum)
{
    for (term *t = sum->terms; request->target->registers && t < sum->terms + sum->term_count;
         t++) {
        size_t rows = t->row_faces ? t->row_faces->max_face_points : t->row_count, cost = 0;
        bool insists = request->approach->insists;
        if (t->way || !t->dense || (t->width < MIN_WIDTH && !insists) ||
            (t->row_faces && t->face != PLAN_NONE) ||
            size_max(rows, t->column_count) > MAX_MIRRORED ||
            term_run(request->plan, t) != term_run(request->plan, sum->terms))
            continue;
        for (size_t i = 0; i < part_count(t); i++) {
            piece p;
            piece_find(request->target, t, i, &p);
            cost += symmetry_cost(&p.symmetry);
        }
        if (4 * cost <= 3 * t->non_zeros || insists)
            t->way = &way_symmetry;
    }
    return RIFFLE_OK;
}

static size_t block_start(const orbit_set *set, unsigned block)
{
    size_t start = 0;
    for (unsigned b = 0; b < block; b++)
        start += set->sizes[b];
    return start;
}

/* Where orbit i's value in a block lies among the folded ones. */
static size_t folded_place(const orbit_set *set, size_t i, unsigned block)
{
    size_t place = block_start(set, block);
    while (i--)
        place += set->orbits[i].blocks >> block & 1;
    return place;
}

/* Adds up 1, 2 or 4 values in pairs, which the compiler shares between the blocks. */
static void emit_signed_sum(text *out, const char *array, const size_t *places, const int *signs,
                            size_t count)
{
    for (size_t i = 0; i < count; i++) {
        bool opens = i % 2 == 0;
        int sign = opens ? signs[i] : signs[i] * signs[i - 1];
        text_add(out, " %c %s%s[%zu]%s", sign < 0 ? '-' : '+', opens ? "(" : "", array, places[i],
                 !opens || i + 1 == count ? ")" : "");
    }
    text_add(out, ";\n");
}

static void emit_fold(text *out, const symmetry *s)
{
    for (size_t i = 0, first = 0; i < s->columns.count; first += s->columns.orbits[i++].size) {
        const orbit *o = &s->columns.orbits[i];
        text_add(out, "RF_FOR(rf_i, %zu) rf_plain[rf_i] = RF_PLACED(rf_from, %zu + rf_i);\n",
                 (size_t)o->size, first);
        for (unsigned block = 0; block < s->order; block++) {
            size_t places[MAX_ORDER];
            int signs[MAX_ORDER];
            for (size_t k = 0; k < o->size; k++) {
                places[k] = k;
                signs[k] = image_sign(block, o->images[k]);
            }
            if (o->blocks >> block & 1) {
                text_add(out, "rf_x[%zu] =", folded_place(&s->columns, i, block));
                emit_signed_sum(out, "rf_plain", places, signs, o->size);
            }
        }
    }
}

static void emit_unfold(text *out, const symmetry *s, size_t first_word, bool adds)
{
    for (size_t i = 0, word = first_word; i < s->rows.count; i++) {
        const orbit *o = &s->rows.orbits[i];
        for (size_t k = 0; k < o->size; k++) {
            size_t places[MAX_ORDER], count = 0;
            int signs[MAX_ORDER];
            for (unsigned block = 0; block < s->order; block++) {
                if (o->blocks >> block & 1) {
                    places[count] = folded_place(&s->rows, i, block);
                    signs[count++] = image_sign(block, o->images[k]);
                }
            }
            text_add(out, "RF_PLACED(rf_to, %zu) %s=", word++, adds ? "+" : "");
            emit_signed_sum(out, "rf_y", places, signs, count);
        }
    }
}

/* A block's weights lie column after column. */
static void emit_blocks(const emitter *e, const symmetry *s)
{
    const char *loop =
        symmetry_cost(s) <= MAX_UNROLLED + MAX_UNROLLED / 2 ? "RF_UNROLL" : "RF_ROLLED";
    for (size_t block = 0, table = 0; block < s->order; block++) {
        size_t rows = s->rows.sizes[block ^ s->signs], columns = s->columns.sizes[block];
        size_t runs = size_divide_up(rows, e->target->registers - SPARE_REGISTERS);
        for (size_t run = 0; run < runs; run++) {
            size_t first = run * rows / runs, count = (run + 1) * rows / runs - first;
            text_add(e->out, "RF_BLOCK(%s, %zu, %zu, %zu, %zu, %zu, %zu)\n", loop,
                     block_start(&s->rows, block ^ s->signs) + first, count,
                     block_start(&s->columns, block), columns, table + first, rows);
        }
        table += rows * columns;
    }
}

static riffle_status add_weights(const emitter *e, const piece *p, size_t *table)
{
    const symmetry *s = &p->symmetry;
    AUTO_FREE double *weights = NULL;
    size_t count = 0;
    TRY(host_allocate(p->part.rows * p->part.term->column_count, sizeof *weights, &weights));
    for (unsigned block = 0; block < s->order; block++)
        for (const orbit *c = s->columns.orbits; c < s->columns.orbits + s->columns.count; c++)
            for (const orbit *r = s->rows.orbits; r < s->rows.orbits + s->rows.count; r++)
                if (c->blocks >> block & 1 && r->blocks >> (block ^ s->signs) & 1)
                    weights[count++] = symmetry_weight(&p->part, block, r, c);
    return tables_add_weights(e->tables, weights, count, table, NULL);
}

static uint32_t *list_places(const emitter *e, size_t field, size_t face, size_t variable,
                             const orbit_set *set, uint32_t *words)
{
    size_t member = e->plan->spaces[e->plan->fields[field].space].faces ? face : 0;
    for (const orbit *o = set->orbits; o < set->orbits + set->count; o++)
        for (size_t k = 0; k < o->size; k++)
            *words++ = group_place(e->group, field, member, o->points[k], variable) *
                       e->group->width * e->target->real_bytes;
    return words;
}

/* A piece's words are its face, its weights, and the places of its input and then its output. */
static riffle_status add_piece(const emitter *e, const piece *p, uint32_t *words)
{
    const term *t = p->part.term;
    const plan_stage *stage = &e->plan->stages[t->stage];
    size_t run = term_run(e->plan, t), table;
    TRY(add_weights(e, p, &table));
    words[0] = p->face;
    words[1] = table;
    words = list_places(e, stage->in, p->face, t->in_block * run, &p->symmetry.columns, words + 2);
    list_places(e, stage->out, p->face, t->out_block * run, &p->symmetry.rows, words);
    return RIFFLE_OK;
}

/* The first of `count` pieces, and those like it. */
static riffle_status emit_pieces(const emitter *e, piece *pieces, size_t count, bool adds)
{
    const term *t = pieces->part.term;
    const plan_stage *stage = &e->plan->stages[t->stage];
    size_t rows = pieces->part.rows, size = 2 + t->column_count + rows, alike = 0, table;
    AUTO_FREE uint32_t *words = NULL;
    TRY(host_allocate(count * size, sizeof *words, &words));
    for (piece *p = pieces; p < pieces + count; p++) {
        if (p->part.term->stage == t->stage && symmetries_match(&p->symmetry, &pieces->symmetry)) {
            TRY(add_piece(e, p, words + size * alike++));
            p->emitted = true;
        }
    }
    TRY(tables_add_indices(e->tables, words, alike * size, &table));

    text_add(e->out, "RF_EACH_PIECE(%zu, %zu, %zu) ", table, alike, size);
    if (pieces->face != PLAN_NONE)
        text_add(e->out, "if (RF_HAS(%zu, rf_piece[0])) ",
                 t->row_faces ? stage->space : e->plan->fields[stage->in].space);
    text_add(e->out, "{\nRF_OPEN_PIECE(%zu, %zu, %zu, %zu)\n", stage->in, stage->out,
             t->column_count, rows);
    emit_fold(e->out, &pieces->symmetry);
    emit_blocks(e, &pieces->symmetry);
    emit_unfold(e->out, &pieces->symmetry, t->column_count, adds);
    text_add(e->out, "}\n");
    return RIFFLE_OK;
}

/* Whether each run of a stage's output has one term, which is always there. */
static bool writes_once(const term_sum *sum, size_t stage, const element_plan *plan)
{
    size_t count = 0;
    for (const term *t = sum->terms; t < sum->terms + sum->term_count; t++)
        count += t->stage == stage && t->way == &way_symmetry && t->face == PLAN_NONE;
    return plan->stages[stage].n == 1 && count == plan->stages[stage].m;
}

static riffle_status symmetry_emit(const emitter *e, const term_sum *sum)
{
    AUTO_FREE piece *pieces = NULL;
    size_t count = 0, run = term_run(e->plan, sum->terms);
    TRY(host_allocate(sum->term_count * part_count(sum->terms), sizeof *pieces, &pieces));
    for (const term *t = sum->terms; t < sum->terms + sum->term_count; t++)
        for (size_t i = 0; t->way == &way_symmetry && i < part_count(t); i++)
            piece_find(e->target, t, i, &pieces[count++]);

    /* One variable's values stay in the first cache through all the pieces. */
    bool starts = writes_once(sum, sum->first_stage, e->plan);
    text_add(e->out, "RF_ROLLED for (int rf_c = 0; rf_c < %zu; rf_c++) {\n", run);
    if (!starts)
        text_add(e->out, "RF_CLEAR_VARIABLE(%zu, %zu, %zu)\n", sum->out,
                 e->plan->fields[sum->out].space, run);
    for (size_t i = 0; i < count; i++)
        if (!pieces[i].emitted)
            TRY(emit_pieces(e, pieces + i, count - i,
                            !starts || pieces[i].part.term->stage != sum->first_stage));
    text_add(e->out, "}\n");
    return RIFFLE_OK;
}

const way way_symmetry = {.name = "symmetry",
                          .library = "fused_symmetry.cl",
                          .claim = symmetry_claim,
                          .emit_product = symmetry_emit};

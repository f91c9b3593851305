/* Going from one breadth-first layer to the next, and saving and resuming between them. */
#include "search/layers.h"

/* What a checkpoint holds for each layer, before its states and links. */
typedef struct layer_record {
    uint64_t count;
    uint64_t expanded, generated; /* in making it */
} layer_record;

/* Supposes that layers go on growing as the last two did. Some spaces alternate, hence two. */
static pz_forecast forecast(const pz_layers *layers)
{
    enum { FARTHEST = 16 };
    const double most = (double)(UINT64_MAX >> 16);
    const uint64_t *last = &layers->sizes[layers->depth];
    pz_forecast result = { .soon = layers->states + *last };
    if (layers->depth < 2 || last[-1] + last[-2] == 0)
        return result;

    double growth = (double)(last[0] + last[-1]) / (double)(last[-1] + last[-2]);
    double size = (double)*last * growth;
    double total = (double)layers->states + size;
    result.soon = (uint64_t)(total < most ? total : most);
    uint64_t left = layers->task.max_depth - layers->depth;
    if (left > FARTHEST)
        return result;
    while (--left > 0)
        total += size *= growth;
    result.in_the_end = (uint64_t)(total < most ? total : most);
    return result;
}

/* Makes `next` the current layer. */
static bool finish_layer(pz_layers *layers)
{
    size_t depth = layers->sizes ? layers->depth + 1 : 0;
    if (!pz_budget_reserve(layers->search->budget, &layers->sizes, &layers->sizes_capacity,
                           depth + 1, sizeof *layers->sizes))
        return false;
    layers->depth = depth;
    layers->sizes[depth] = layers->next.count;
    layers->states += layers->next.count;

    pz_layer spent = layers->now;
    layers->now = layers->next;
    layers->next = (pz_layer){ .states = spent.states, .capacity = spent.capacity };
    return !layers->task.seeks_goal || layers->search->space.shape.costs == PZ_COSTS_SOME_FREE ||
           pz_search_prove(layers->search, depth + 1);
}

static bool make_room(pz_layers *layers, size_t count)
{
    layers->next.count = count;
    return pz_budget_reserve(layers->search->budget, &layers->next.states, &layers->next.capacity,
                             count, layers->search->space.shape.state_size);
}

static bool begin(pz_layers *layers)
{
    const pz_space *space = &layers->search->space;
    if (!pz_closed_set_open(&layers->closed, layers->search) || !pz_layer_expansion_open(layers) ||
        !make_room(layers, 1))
        return false;
    memcpy(layers->next.states, space->start, space->shape.state_size);
    return pz_layer_expansion_close_next(layers) && finish_layer(layers);
}

static bool save_layer(pz_layers *layers, const pz_statistics *before)
{
    const pz_statistics *after = &layers->search->result->statistics;
    size_t count = layers->next.count;
    layer_record record = { count, after->expanded - before->expanded,
                            after->generated - before->generated };
    pz_checkpoint *checkpoint = &layers->checkpoint;
    return pz_checkpoint_write(checkpoint, &record, sizeof record) &&
           pz_checkpoint_write(checkpoint, layers->next.states,
                               count * layers->search->space.shape.state_size) &&
           (!layers->task.keeps_links ||
            pz_checkpoint_write(checkpoint, layers->links + layers->link_count - count,
                                count * sizeof(pz_link))) &&
           pz_checkpoint_mark(checkpoint);
}

static bool load_links(pz_layers *layers, size_t count)
{
    if (!pz_budget_reserve(layers->search->budget, &layers->links, &layers->link_capacity,
                           layers->link_count + count, sizeof(pz_link)))
        return false;
    layers->link_count += count;
    return pz_checkpoint_read(&layers->checkpoint, layers->links + layers->link_count - count,
                              count * sizeof(pz_link));
}

static bool load_layer(pz_layers *layers)
{
    pz_search *search = layers->search;
    layer_record record;
    if (!pz_checkpoint_read(&layers->checkpoint, &record, sizeof record) ||
        !make_room(layers, record.count) ||
        !pz_checkpoint_read(&layers->checkpoint, layers->next.states,
                            record.count * search->space.shape.state_size) ||
        (layers->task.keeps_links && !load_links(layers, record.count)) ||
        (layers->checkpoint.is_foreign && !pz_layer_check(layers)))
        return false;
    search->result->statistics.expanded += record.expanded;
    search->result->statistics.generated += record.generated;
    return pz_layer_expansion_close_next(layers);
}

/* No file says whether it holds links, so this tries to read those of the first layer. */
static bool match_saved_links(pz_layers *layers)
{
    pz_checkpoint *checkpoint = &layers->checkpoint;
    if (!layers->task.needs_no_path || !checkpoint->is_foreign ||
        !pz_checkpoint_has_more(checkpoint))
        return true;
    layer_record record;
    if (!pz_checkpoint_read(checkpoint, &record, sizeof record) ||
        !make_room(layers, record.count) ||
        !pz_checkpoint_read(checkpoint, layers->next.states,
                            record.count * layers->search->space.shape.state_size))
        return false;
    layers->task.keeps_links = load_links(layers, record.count);
    layers->link_count = 0;
    checkpoint->query.error->kind = PZ_ERROR_NONE;
    return pz_budget_poll(layers->search->budget) && pz_checkpoint_rewind(checkpoint);
}

static bool make_layer(pz_layers *layers)
{
    pz_statistics before = layers->search->result->statistics;
    if (!pz_layer_expansion_expand(layers))
        return false;
    bool goes_on = !layers->found && layers->next.count > 0 && pz_layers_keep_next(layers);
    return !goes_on || !pz_checkpoint_is_on(&layers->checkpoint) || save_layer(layers, &before);
}

static pz_status advance_to_the_end(pz_layers *layers)
{
    while (layers->depth < layers->task.max_depth) {
        if (!pz_closed_set_expect(&layers->closed, forecast(layers)) ||
            !(pz_checkpoint_has_more(&layers->checkpoint) ? load_layer(layers)
                                                          : make_layer(layers)))
            return pz_search_failure(layers->search);
        if (layers->found)
            return PZ_STATUS_SOLVED;
        if (layers->next.count == 0)
            return PZ_STATUS_UNSOLVABLE;
        if (!finish_layer(layers))
            return pz_search_failure(layers->search);
    }
    return PZ_STATUS_GAVE_UP;
}

bool pz_layers_open_part(pz_layers *layers, pz_search *search, uint64_t max_depth)
{
    *layers = (pz_layers){ .search = search, .task = { .max_depth = max_depth } };
    return pz_closed_set_open(&layers->closed, search) && pz_layer_expansion_open(layers);
}

bool pz_layers_advance(pz_layers *layers)
{
    return finish_layer(layers) && pz_closed_set_expect(&layers->closed, forecast(layers));
}

void pz_layers_close(pz_layers *layers)
{
    pz_layer_expansion_close(layers);
    pz_closed_set_close(&layers->closed);
    pz_memory_free(layers->now.states);
    pz_memory_free(layers->next.states);
}

pz_status pz_layers_run(pz_layers *layers, pz_search *search, pz_layers_task task)
{
    *layers = (pz_layers){ .search = search, .task = task };
    const uint64_t variant[] = { task.keeps_links, task.max_depth };
    bool ready =
        pz_checkpoint_open(&layers->checkpoint, search, task.name, variant, sizeof variant) &&
        match_saved_links(layers) && begin(layers);
    pz_status status = ready ? advance_to_the_end(layers) : pz_search_failure(search);
    search->result->statistics.stored += layers->states + layers->next.count;

    /* Only the sizes and links are of use from here on, and a path may need the memory. */
    pz_layers_close(layers);
    bool finished = status != PZ_STATUS_LIMIT && status != PZ_STATUS_ERROR;
    return pz_checkpoint_close(&layers->checkpoint, finished) ? status : PZ_STATUS_ERROR;
}

bool pz_layers_trace(const pz_layers *layers)
{
    pz_path *path = &layers->search->result->path;
    size_t layer_start = layers->link_count - layers->next.count;
    size_t at = layers->link_count - 1;
    for (size_t depth = layers->depth;; depth--) {
        if (!pz_path_push(path, layers->links[at].move, layers->search->budget))
            return false;
        if (depth == 0)
            break;
        layer_start -= layers->sizes[depth];
        at = layer_start + layers->links[at].parent;
    }
    pz_path_reverse(path);
    return true;
}

void pz_layers_free(pz_layers *layers)
{
    pz_memory_free(layers->sizes);
    pz_memory_free(layers->links);
}

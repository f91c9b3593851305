#include "host/input/source.h"

#include "host/input/excerpt.h"
#include "support/file.h"
#include "support/utf8.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    CHUNK = 16 << 10,
    /* What is kept of the line before the cursor, for messages. */
    CONTEXT = 256,
    INTERRUPT_CHECK_MS = 100,
    /* Long enough for a writer that is only slow to go on. */
    PAUSE_MS = 20
};

/* Room for the text of `size` bytes of input, or for a full window and one more chunk. */
static size_t capacity_for(uint64_t size)
{
    size_t most = PZ_SOURCE_WINDOW + 2 * PZ_DECODER_GROWTH * CHUNK;
    return size < most / PZ_DECODER_GROWTH ? (size_t)size * PZ_DECODER_GROWTH + 1 : most;
}

static pz_source *new_source(const char *name, size_t capacity, size_t raw_size, unsigned cleaning,
                             pz_memory *memory, pz_error *error)
{
    /* Not zeroed, so that a page costs nothing until text reaches it. */
    pz_source *source = malloc(sizeof *source + raw_size + capacity);
    if (!source) {
        pz_error_no_memory(error);
        return NULL;
    }
    char *raw = (char *)(source + 1), *text = raw + raw_size;
    *source = (pz_source){ .name = name,
                           .cursor = text,
                           .start = text,
                           .end = text,
                           .descriptor = -1,
                           .decoder = { .cleaning = cleaning },
                           .raw = raw,
                           .memory = memory,
                           .counted_to = text,
                           .counted_line = 1 };
    *text = '\0';
    return source;
}

/* A file is read only up to the size that it had when opened. Files under /proc claim to be empty.
 */
static uint64_t size_of(const struct stat *status)
{
    return S_ISREG(status->st_mode) && status->st_size > 0 ? (uint64_t)status->st_size : UINT64_MAX;
}

pz_source *pz_source_open(const char *path, unsigned cleaning, pz_memory *memory, pz_error *error)
{
    bool standard = strcmp(path, "-") == 0;
    const char *name = standard ? PZ_STANDARD_INPUT : path;
    int descriptor = standard ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    struct stat status;
    pz_source *source = NULL;
    if (descriptor < 0 || fstat(descriptor, &status) != 0)
        pz_file_error(error, "read", name, errno);
    else if (S_ISDIR(status.st_mode))
        pz_error_set(error, PZ_ERROR_INPUT, "cannot read %s: it is a directory, not a file", name);
    else
        source = new_source(name, capacity_for(size_of(&status)), CHUNK, cleaning, memory, error);

    if (source) {
        source->descriptor = descriptor;
        source->owns_descriptor = !standard;
        source->bytes_left = size_of(&status);
        source->may_block = !S_ISREG(status.st_mode);
    } else if (descriptor >= 0 && !standard) {
        close(descriptor);
    }
    return source;
}

pz_source *pz_source_from_text(const char *name, pz_span text, unsigned cleaning, pz_memory *memory,
                               pz_error *error)
{
    pz_source *source = new_source(name, capacity_for(text.length), 0, cleaning, memory, error);
    if (source)
        source->unread = text.length ? text : (pz_span){ "", 0 };
    return source;
}

uint64_t pz_source_bytes_ahead(const pz_source *source)
{
    return source->may_block ? UINT64_MAX
                             : (uint64_t)(source->end - source->cursor) + source->unread.length +
                                   (source->ended ? 0 : source->bytes_left);
}

void pz_source_close(pz_source *source)
{
    if (!source)
        return;
    if (source->owns_descriptor)
        close(source->descriptor);
    pz_decoder_free(&source->decoder);
    pz_memory_refund(source->memory, source->charged);
    free(source);
}

/* Nothing wakes this thread when the work is cancelled, so it has to look. */
static bool await_input(pz_source *source)
{
    struct pollfd wanted = { .fd = source->descriptor, .events = POLLIN };
    while (!source->cancelled || !*source->cancelled)
        if (poll(&wanted, 1, INTERRUPT_CHECK_MS) > 0)
            return true;
    return pz_error_set(&source->failure, PZ_ERROR_LIMIT, "interrupted");
}

/* Each decodes one more chunk, and returns false if it was the last. */
static bool decode_from_file(pz_source *source)
{
    if (source->may_block && !await_input(source))
        return false;
    size_t room = CHUNK - source->raw_length;
    ssize_t got = read(source->descriptor, source->raw + source->raw_length,
                       room < source->bytes_left ? room : (size_t)source->bytes_left);
    if (got < 0)
        return errno == EINTR || errno == EAGAIN ||
               pz_file_error(&source->failure, "read", source->name, errno);
    source->bytes_left -= (uint64_t)got;
    bool last = got == 0 || source->bytes_left == 0;
    size_t length = source->raw_length + (size_t)got;
    size_t used = pz_decode(&source->decoder, source->raw, length, last, &source->end);
    source->raw_length = length - used;
    memmove(source->raw, source->raw + used, source->raw_length);
    return !last;
}

static bool decode_from_memory(pz_source *source)
{
    pz_span *unread = &source->unread;
    bool last = unread->length <= CHUNK;
    size_t used = pz_decode(&source->decoder, unread->text, last ? unread->length : CHUNK, last,
                            &source->end);
    *unread = (pz_span){ unread->text + used, unread->length - used };
    return !last;
}

static void charge_window(pz_source *source)
{
    size_t size = (size_t)(source->end - source->start);
    if (size > source->charged) {
        pz_memory_overdraw(source->memory, size - source->charged);
        source->charged = size;
    }
}

static uint64_t count_newlines(const char *from, const char *to)
{
    enum { BLOCK = 64 }; /* a fixed length, so that the compiler makes vector code */
    uint64_t count = 0;
    for (; to - from >= BLOCK; from += BLOCK) {
        unsigned char in_block = 0;
        for (int i = 0; i < BLOCK; i++)
            in_block = (unsigned char)(in_block + (from[i] == '\n'));
        count += in_block;
    }
    for (; from < to; from++)
        count += *from == '\n';
    return count;
}

/* A game may work hard on each line, so their number has a limit too. They are counted once for
 * each further MiB. */
static bool has_too_many_lines(const pz_source *source, const char *old_end)
{
    return (old_end - source->start) >> 20 != (source->end - source->start) >> 20 &&
           count_newlines(source->cursor, source->end) > PZ_SOURCE_LINES;
}

bool pz_source_extend(pz_source *source)
{
    const char *old_end = source->end;
    while (source->end == old_end) {
        if (source->failure.kind)
            return false;
        /* A refusal counts only once a reader gets to it: the levels before it are good. */
        if (source->decoder.refusal)
            return pz_source_error(source, old_end, &source->failure, "%s",
                                   source->decoder.refusal);
        if (source->ended)
            return false;
        if ((size_t)(old_end - source->start) > PZ_SOURCE_WINDOW)
            return pz_source_error(source, source->cursor, &source->failure,
                                   "this runs on for more than %zu MiB, the limit for one level",
                                   PZ_SOURCE_WINDOW >> 20);
        source->ended = !(source->descriptor < 0 ? decode_from_memory : decode_from_file)(source);
        *source->end = '\0';
    }
    charge_window(source);
    if (has_too_many_lines(source, old_end))
        pz_source_error(source, source->cursor, &source->failure,
                        "this runs on for more than %d lines, the limit for one level",
                        PZ_SOURCE_LINES);
    return true;
}

const char *pz_source_skip_space(pz_source *source, const char *place)
{
    while (pz_is_space(pz_source_at(source, place)))
        place++;
    return place;
}

bool pz_source_pauses(pz_source *source, const char *place)
{
    struct pollfd wanted = { .fd = source->descriptor, .events = POLLIN };
    for (; source->may_block; place++) {
        if (place == source->end && !source->ended && poll(&wanted, 1, PAUSE_MS) == 0)
            return true;
        if (!pz_is_space(pz_source_at(source, place)))
            break;
    }
    return false;
}

const char *pz_source_line_end(pz_source *source, const char *place)
{
    for (;;) {
        const char *newline = memchr(place, '\n', (size_t)(source->end - place));
        if (newline)
            return newline;
        place = source->end;
        if (!pz_source_extend(source))
            return place;
    }
}

uint64_t pz_source_line_of(pz_source *source, const char *place)
{
    if (place >= source->counted_to)
        source->counted_line += count_newlines(source->counted_to, place);
    else
        source->counted_line -= count_newlines(place, source->counted_to);
    source->counted_to = place;
    return source->counted_line;
}

const char *pz_source_line_start(const pz_source *source, const char *place)
{
    const char *newline = memrchr(source->start, '\n', (size_t)(place - source->start));
    return newline ? newline + 1 : source->start;
}

void pz_source_move_to_line(pz_source *source, const char *place)
{
    const char *newline = memrchr(source->cursor, '\n', (size_t)(place - source->cursor));
    if (newline)
        source->cursor = newline + 1;
}

uint64_t pz_source_column_of(const pz_source *source, const char *place)
{
    const char *at = pz_source_line_start(source, place);
    uint64_t column = 1 + (at == source->start ? source->forgotten_columns : 0);
    for (; at < place; at++)
        column += !pz_utf8_continues(*at);
    return column;
}

bool pz_source_verror(pz_source *source, const char *place, pz_error *error, const char *format,
                      va_list arguments)
{
    char cause[sizeof error->message];
    vsnprintf(cause, sizeof cause, format, arguments);
    if (source->is_made_up)
        return pz_error_set(error, PZ_ERROR_INPUT, "%.400s: %s", source->name, cause);
    while (pz_utf8_continues(*place))
        place--;
    pz_error_set(error, PZ_ERROR_INPUT, "%.400s:%" PRIu64 ":%" PRIu64 ": %s", source->name,
                 pz_source_line_of(source, place), pz_source_column_of(source, place), cause);
    error->has_place = true;
    const char *line = pz_source_line_start(source, place);
    pz_excerpt_write(line, line == source->start && source->forgotten_columns, place, error);
    return false;
}

bool pz_source_error(pz_source *source, const char *place, pz_error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    pz_source_verror(source, place, error, format, arguments);
    va_end(arguments);
    return false;
}

void pz_source_forget(pz_source *source)
{
    if (source->cursor - source->start < CHUNK)
        return;
    const char *kept = source->cursor - CONTEXT;
    while (pz_utf8_continues(*kept))
        kept++;
    pz_source_line_of(source, kept);
    source->forgotten_columns = pz_source_column_of(source, kept) - 1;

    size_t gone = (size_t)(kept - source->start);
    memmove(source->start, kept, (size_t)(source->end - kept) + 1);
    source->cursor -= gone;
    source->end -= gone;
    source->counted_to = source->start;
}

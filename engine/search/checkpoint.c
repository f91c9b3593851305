#include "search/checkpoint.h"

#include "search/fingerprint.h"
#include "support/file.h"
#include "support/hash.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define MAGIC "pz-checkpoint\n"
#define COMMIT_SECONDS 0.1
#define FILE_PATTERN "*-????????????????.checkpoint"

/* A file that a second build has added to takes another version, so that its key no longer vouches
 * for it. */
enum { VERSION = 1, MIXED_VERSION = 2 };
enum { BLOCK_SIZE = 1 << 20, BUFFER_SIZE = 64 << 10, COMMIT_BYTES = 1 << 20 };

typedef struct header {
    char magic[16];
    uint64_t version;
    uint64_t key;
    uint64_t length;
    uint64_t checksum; /* of the fields above */
} header;

static bool refuse(const pz_checkpoint *self, const char *why)
{
    return pz_error_set(self->query.error, PZ_ERROR_INPUT, "the checkpoint %s %s%s", self->path,
                        why, self->is_named ? "" : "; remove it to start afresh");
}

static bool cannot(const pz_checkpoint *self, const char *action)
{
    return pz_error_set(self->query.error, PZ_ERROR_INPUT, "cannot %s the checkpoint %s: %s",
                        action, self->path, strerror(errno));
}

static uint64_t header_checksum(const header *head)
{
    return pz_checksum(0, head, offsetof(header, checksum));
}

static header make_header(const pz_checkpoint *self, uint64_t length)
{
    header head = { .magic = MAGIC,
                    .version = self->is_foreign ? MIXED_VERSION : VERSION,
                    .key = self->key,
                    .length = length };
    head.checksum = header_checksum(&head);
    return head;
}

static bool lock(pz_checkpoint *self)
{
    self->is_locked = true;
    /* A file system that has no locks is no reason to stop. */
    return flock(self->descriptor, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK ||
           pz_error_set(self->query.error, PZ_ERROR_INPUT,
                        "the checkpoint %s is in use by another search", self->path);
}

static bool read_header(pz_checkpoint *self)
{
    header head;
    struct stat status;
    if (fstat(self->descriptor, &status) != 0)
        return cannot(self, "read");
    if (!pz_read_all(self->descriptor, &head, sizeof head) ||
        head.checksum != header_checksum(&head))
        return refuse(self, "is damaged");
    if (head.version != VERSION && head.version != MIXED_VERSION)
        return refuse(self, "is from another version of the engine");
    if (head.key != self->key && !self->is_named)
        return refuse(self, "is for another level or other settings");
    if (head.length < sizeof head || head.length > (uint64_t)status.st_size)
        return refuse(self, "is damaged: it was cut short");
    self->is_foreign = head.key != self->key || head.version == MIXED_VERSION;
    self->key = head.key;
    self->committed = head.length;
    return true;
}

static bool names_a_file(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? S_ISREG(status.st_mode) : fnmatch(FILE_PATTERN, path, 0) == 0;
}

/* An upgrade of the game may have orphaned a long search, and its user should hear of that. */
static void mention_others(const pz_search *search, const char *name)
{
    const char *folder = search->settings->checkpoint;
    DIR *listing = opendir(folder);
    if (!listing)
        return;
    for (const struct dirent *entry; (entry = readdir(listing));)
        if (strncmp(entry->d_name, name, strlen(name)) == 0 && entry->d_name[strlen(name)] == '-' &&
            fnmatch(FILE_PATTERN, entry->d_name, 0) == 0) {
            pz_search_warn(search,
                           "no checkpoint in %s matches case %" PRIu64 ", so it starts afresh; "
                           "if another build of the game saved it, name the file, as in "
                           "--checkpoint=%s/%s",
                           folder, search->space.query.puzzle->origin.number, folder,
                           entry->d_name);
            break;
        }
    closedir(listing);
}

bool pz_checkpoint_open(pz_checkpoint *self, const pz_search *search, const char *name,
                        const void *variant, size_t variant_size)
{
    const char *place = search->settings->checkpoint;
    *self = (pz_checkpoint){ .query = search->space.query, .descriptor = -1 };
    if (!*place)
        return true;
    self->key = pz_checksum(pz_search_fingerprint(search), variant, variant_size);
    self->is_named = names_a_file(place);
    self->position = self->marked = self->committed = sizeof(header);
    self->commit_due = pz_now() + COMMIT_SECONDS;

    size_t room = strlen(place) + strlen(name) + sizeof "/-0123456789abcdef.checkpoint";
    self->buffer = pz_budget_alloc(search->budget, BUFFER_SIZE, 1);
    self->path = self->buffer ? pz_budget_alloc(search->budget, room, 1) : NULL;
    if (!self->path)
        return false;
    if (self->is_named)
        snprintf(self->path, room, "%s", place);
    else if (pz_make_folders(place, self->query.error))
        snprintf(self->path, room, "%s/%s-%016" PRIx64 ".checkpoint", place, name, self->key);
    else
        return false;

    self->descriptor = open(self->path, O_RDWR | O_CLOEXEC);
    /* Every case of a run tries a named file, so only one that writes to it takes the lock. */
    if (self->descriptor >= 0)
        return (self->is_named || lock(self)) && read_header(self);
    if (errno != ENOENT || self->is_named)
        return cannot(self, "open");
    mention_others(search, name);
    return true;
}

static uint64_t block_checksum(const pz_checkpoint *self, const void *block, size_t size)
{
    return pz_checksum(self->key + self->position, block, size);
}

bool pz_checkpoint_read(pz_checkpoint *self, void *data, size_t size)
{
    for (unsigned char *block = data; size > 0;) {
        size_t length = size < BLOCK_SIZE ? size : BLOCK_SIZE;
        uint64_t checksum;
        if (self->position + length + sizeof checksum > self->committed ||
            !pz_read_all(self->descriptor, block, length) ||
            !pz_read_all(self->descriptor, &checksum, sizeof checksum) ||
            checksum != block_checksum(self, block, length))
            return refuse(self, self->is_foreign
                                    ? "is damaged, or is of another game, command or format"
                                    : "is damaged");
        self->position += length + sizeof checksum;
        block += length;
        size -= length;
        if (!pz_budget_poll(self->query.budget))
            return false;
    }
    return true;
}

bool pz_checkpoint_rewind(pz_checkpoint *self)
{
    self->position = sizeof(header);
    return lseek(self->descriptor, sizeof(header), SEEK_SET) >= 0 || cannot(self, "read");
}

static bool create_file(pz_checkpoint *self)
{
    header head = make_header(self, sizeof head);
    if (!pz_file_replace(self->path, &head, sizeof head, self->query.error))
        return false;
    self->descriptor = open(self->path, O_RDWR | O_CLOEXEC);
    if (self->descriptor < 0 || lseek(self->descriptor, sizeof head, SEEK_SET) < 0)
        return cannot(self, "open");
    return lock(self);
}

static bool flush(pz_checkpoint *self)
{
    if (self->descriptor < 0 && !create_file(self))
        return false;
    size_t size = self->buffered;
    self->buffered = 0;
    return pz_write_all(self->descriptor, self->buffer, size) || cannot(self, "write");
}

static bool commit(pz_checkpoint *self, uint64_t length)
{
    if (!flush(self))
        return false;
    header head = make_header(self, length);
    if (fdatasync(self->descriptor) != 0 ||
        pwrite(self->descriptor, &head, sizeof head, 0) != (ssize_t)sizeof head ||
        fdatasync(self->descriptor) != 0)
        return cannot(self, "write");
    self->committed = length;
    self->commit_due = pz_now() + COMMIT_SECONDS;
    return true;
}

/* Waits for the blocks before this one, and sends this one on its way. So the disk is never far
 * behind, and no commit takes long enough to break the time limit. */
static bool write_through(pz_checkpoint *self, const void *data, size_t size)
{
    if (!pz_write_all(self->descriptor, data, size))
        return cannot(self, "write");
    (void)sync_file_range(self->descriptor, 0, 0,
                          SYNC_FILE_RANGE_WAIT_BEFORE | SYNC_FILE_RANGE_WRITE);
    return true;
}

static bool append(pz_checkpoint *self, const void *data, size_t size)
{
    if (self->buffered + size > BUFFER_SIZE && !flush(self))
        return false;
    self->position += size;
    if (size > BUFFER_SIZE)
        return write_through(self, data, size);
    memcpy(self->buffer + self->buffered, data, size);
    self->buffered += size;
    return true;
}

bool pz_checkpoint_write(pz_checkpoint *self, const void *data, size_t size)
{
    if (self->descriptor >= 0 && !self->is_locked && !lock(self))
        return false;
    /* The header must let go of blocks before they are written over. */
    if (pz_checkpoint_has_more(self) && !commit(self, self->position))
        return false;
    for (const unsigned char *block = data; size > 0;) {
        size_t length = size < BLOCK_SIZE ? size : BLOCK_SIZE;
        uint64_t checksum = block_checksum(self, block, length);
        if (!append(self, block, length) || !append(self, &checksum, sizeof checksum))
            return false;
        block += length;
        size -= length;
        if (size > 0 && !pz_budget_poll(self->query.budget))
            return false;
    }
    return true;
}

bool pz_checkpoint_mark(pz_checkpoint *self)
{
    self->marked = self->position;
    bool due = self->marked - self->committed >= COMMIT_BYTES || pz_now() >= self->commit_due;
    return !due || commit(self, self->marked);
}

bool pz_checkpoint_close(pz_checkpoint *self, bool finished)
{
    bool closed = true;
    if (pz_checkpoint_is_on(self)) {
        pz_error_kind code = self->query.error->kind;
        bool sound = code == PZ_ERROR_NONE || code == PZ_ERROR_LIMIT;
        if (finished && self->descriptor >= 0 && !self->is_named)
            unlink(self->path);
        else if (!finished && sound && self->marked > self->committed)
            closed = commit(self, self->marked);
        if (self->descriptor >= 0)
            close(self->descriptor);
    }
    pz_memory_free(self->path);
    pz_memory_free(self->buffer);
    *self = (pz_checkpoint){ 0 };
    return closed;
}

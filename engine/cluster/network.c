/* The network module: the only file that knows MPI. */
#include "cluster/network.h"

#include <mpi.h>
#include <sched.h>
#include <stdlib.h>
#include <time.h>

#define BUSY_SECONDS 0.01
enum { NAP_NANOSECONDS = 200000 };

/* MPI has one world for each process, and so this has one set of lanes. */
static MPI_Request (*lanes)[PZ_LANES];

static bool start(unsigned *rank, unsigned *ranks)
{
    int own, count;
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &own);
    MPI_Comm_size(MPI_COMM_WORLD, &count);
    *rank = (unsigned)own;
    *ranks = (unsigned)count;
    lanes = malloc((size_t)count * sizeof *lanes);
    for (int i = 0; lanes && i < count * PZ_LANES; i++)
        lanes[i / PZ_LANES][i % PZ_LANES] = MPI_REQUEST_NULL;
    return lanes;
}

static void stop(void)
{
    MPI_Finalize();
    free(lanes);
}

static bool is_done(MPI_Request *request)
{
    int done;
    MPI_Test(request, &done, MPI_STATUS_IGNORE);
    return done;
}

/* MPI_Wait would spin, even while rank 0 waits for input or the rank that is late needs the core.
 */
static void await(MPI_Request *request)
{
    for (double began = MPI_Wtime(); !is_done(request);)
        if (MPI_Wtime() - began < BUSY_SECONDS)
            sched_yield();
        else
            nanosleep(&(struct timespec){ .tv_nsec = NAP_NANOSECONDS }, NULL);
}

/* NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): it does not know that MPI_Test ends a request
 */
static void broadcast(void *data, size_t size, unsigned root)
{
    MPI_Request request;
    MPI_Ibcast(data, (int)size, MPI_BYTE, (int)root, MPI_COMM_WORLD, &request);
    await(&request);
}

static void gather(const void *mine, void *all, size_t size)
{
    MPI_Request request;
    MPI_Iallgather(mine, (int)size, MPI_BYTE, all, (int)size, MPI_BYTE, MPI_COMM_WORLD, &request);
    await(&request);
}

static void send(unsigned to, unsigned lane, const void *data, size_t size, bool last)
{
    MPI_Isend(data, (int)size, MPI_BYTE, (int)to, last, MPI_COMM_WORLD, &lanes[to][lane]);
}
/* NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker) */

static bool is_free(unsigned to, unsigned lane)
{
    return is_done(&lanes[to][lane]);
}

static bool receive(void *data, size_t capacity, size_t *size, bool *last)
{
    int found, count;
    MPI_Message message;
    MPI_Status status;
    MPI_Improbe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &found, &message, &status);
    if (!found)
        return false;
    MPI_Mrecv(data, (int)capacity, MPI_BYTE, &message, &status);
    MPI_Get_count(&status, MPI_BYTE, &count);
    *size = (size_t)count;
    *last = status.MPI_TAG;
    return true;
}

__attribute__((visibility("default"))) const pz_network pz_network_module = {
    .start = start,
    .stop = stop,
    .broadcast = broadcast,
    .gather = gather,
    .send = send,
    .is_free = is_free,
    .receive = receive,
};

/* The network module: the only file that knows MPI. */
#include "cluster/network.h"

#include <mpi.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define BUSY_SECONDS 0.01
enum { NAP_NANOSECONDS = 200000 };

/* MPI has one world for each process, and so this has one set of lanes. */
static MPI_Request (*lanes)[PZ_LANES];

/* Open MPI takes 0.2 s to look for fast networks, which a job on one machine has no use for. A
 * choice in mpirun's arguments or in the environment stands. */
static void skip_networks_on_one_machine(void)
{
    const char *here = getenv("OMPI_COMM_WORLD_LOCAL_SIZE"), *all = getenv("OMPI_COMM_WORLD_SIZE");
    if (!here || !all || strcmp(here, all) != 0 || getenv("OMPI_MCA_pml") ||
        getenv("OMPI_MCA_btl") || getenv("OMPI_MCA_mtl"))
        return;
    setenv("OMPI_MCA_pml", "ob1", true);
    setenv("OMPI_MCA_btl", "self,vader", true);
    /* A batch of 32 KiB and its header then go without a handshake. */
    setenv("OMPI_MCA_btl_vader_eager_limit", "33000", false);
    setenv("OMPI_MCA_btl_vader_max_send_size", "33000", false);
}

/* Open MPI says goodbye to the launcher in small TCP packets, and Nagle's algorithm holds one back
 * for 40 ms. It does not tell which socket that is, but the engine has none of its own. */
static void send_small_packets_at_once(void)
{
    enum { EARLY_DESCRIPTORS = 64 };
    for (int descriptor = STDERR_FILENO + 1; descriptor < EARLY_DESCRIPTORS; descriptor++)
        setsockopt(descriptor, IPPROTO_TCP, TCP_NODELAY, &(int){ 1 }, sizeof(int));
}

static bool start(unsigned *rank, unsigned *ranks)
{
    int own, count;
    skip_networks_on_one_machine();
    MPI_Init(NULL, NULL);
    send_small_packets_at_once();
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

static void send_message(unsigned to, unsigned lane, const void *data, size_t size, bool last)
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
    .send = send_message,
    .is_free = is_free,
    .receive = receive,
};

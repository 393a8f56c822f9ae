/* The rank queries of Fujitsu MPI, answered from a layout. Written by hsc topo export.
 *
 * It is C99, and C++ too. No query communicates, and any thread may ask. */
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "mpi-ext.h"

enum { LOGICAL_AXES = 3, TOFU_AXES = 6 };

/* The stretch of an axis that the job covers. On a ring it may run 22, 23, 0, 1. */
struct span {
    int first, length, period;
};

struct node {
    int tofu[TOFU_AXES], logical[LOGICAL_AXES];
    int first_run; /* where its runs start in runs_by_node */
};

/* World ranks in a row on one node. They end where the next run begins. */
struct run {
    int first_rank, node;
};

/* JOB_RANKS, JOB_NODES, JOB_RUNS, JOB_DIMENSION, shape, spans, and:
 *   nodes             by rising Tofu coordinates
 *   nodes_by_logical  indices of nodes, by rising logical coordinates
 *   runs              by rising rank, and one more that ends the last
 *   runs_by_node      indices of runs, by rising node */
#include "fjmpi-layout.h"

/* Compile with -DHSC_FJMPI_NODE_SHARED to answer as in a job that shares its node. */
#ifndef HSC_FJMPI_NODE_SHARED
#define HSC_FJMPI_NODE_SHARED 0
#endif

/* Many programs ignore what these calls return, so a mistake is also said aloud. */
static void complain(const char *call, const char *format, ...) {
    char message[256];
    va_list values;

    va_start(values, format);
    vsnprintf(message, sizeof message, format, values);
    va_end(values);
    fprintf(stderr, "%s: %s\n", call, message);
}

#define BAD_CALL(...) (complain(__VA_ARGS__), HSC_FJMPI_ERR_CALL)

/* Whether the layout describes this process's job. */
static int check_job(const char *call) {
    int has_begun, has_ended, size;
    MPI_Comm parent;

    MPI_Initialized(&has_begun);
    MPI_Finalized(&has_ended);
    if (!has_begun || has_ended) return BAD_CALL(call, "call it between MPI_Init and MPI_Finalize");
    if (HSC_FJMPI_NODE_SHARED) return FJMPI_ERR_TOPOLOGY_NODE_SHARED_JOB;

    /* MPI forgets a parent once it is disconnected, but Open MPI's variable stays. */
    MPI_Comm_get_parent(&parent);
    if (parent != MPI_COMM_NULL || getenv("OMPI_PARENT_PORT"))
        return FJMPI_ERR_TOPOLOGY_INVALID_COMM;

    MPI_Comm_size(MPI_COMM_WORLD, &size);
    if (size == JOB_RANKS) return FJMPI_SUCCESS;
    complain(call,
             "the job's size is %d, but the layout's is %d: "
             "run mpirun -n %d, or give hsc topo export this job's layout",
             size, JOB_RANKS, JOB_RANKS);
    /* No answer would be right, so the job ends unless it has asked for errors to be returned. */
    MPI_Comm_call_errhandler(MPI_COMM_WORLD, MPI_ERR_TOPOLOGY);
    return HSC_FJMPI_ERR_JOB_SIZE;
}

/* The layout's tables. */

static int compare(const int *left, const int *right, int count) {
    for (int axis = 0; axis < count; axis++)
        if (left[axis] != right[axis]) return left[axis] < right[axis] ? -1 : 1;
    return 0;
}

static int compare_tofu(const void *coordinates, const void *node) {
    return compare((const int *)coordinates, ((const struct node *)node)->tofu, TOFU_AXES);
}

static int compare_logical(const void *coordinates, const void *index) {
    return compare((const int *)coordinates, nodes[*(const int *)index].logical, JOB_DIMENSION);
}

static int compare_rank(const void *key, const void *element) {
    const struct run *run = (const struct run *)element;
    int rank = *(const int *)key;

    return rank < run[0].first_rank ? -1 : rank >= run[1].first_rank;
}

static const struct node *node_of(int world_rank) {
    const void *run = bsearch(&world_rank, runs, JOB_RUNS, sizeof *runs, compare_rank);

    return &nodes[((const struct run *)run)->node];
}

/* How far along the job's span a node is. */
static int offset(const struct node *node, int axis) {
    return (node->tofu[axis] + spans[axis].period - spans[axis].first) % spans[axis].period;
}

/* NULL if the job has no node there. */
static const struct node *node_at(int view, const int *coordinates, const struct node *origin) {
    int tofu[TOFU_AXES];

    if (view == FJMPI_LOGICAL) {
        const int *index = (const int *)bsearch(coordinates, nodes_by_logical, JOB_NODES,
                                                sizeof *nodes_by_logical, compare_logical);
        return index ? &nodes[*index] : NULL;
    }
    for (int axis = 0; axis < TOFU_AXES; axis++) {
        tofu[axis] = coordinates[axis];
        if (view == FJMPI_TOFU_REL) {
            long long along = (long long)coordinates[axis] + offset(origin, axis);
            if (along < 0 || along >= spans[axis].length) return NULL;
            tofu[axis] = (spans[axis].first + (int)along) % spans[axis].period;
        }
    }
    return (const struct node *)bsearch(tofu, nodes, JOB_NODES, sizeof *nodes, compare_tofu);
}

/* Communicators. Open MPI searches a whole group to translate one rank, so each rank is
 * translated when it is first needed, and kept in an attribute of the communicator. */

enum direction { TO_WORLD, FROM_WORLD };

/* A kept rank is raised by KEPT, so that the zeros of calloc mean "not yet asked". */
enum { ABSENT = -1, KEPT = 2 };

struct members {
    MPI_Comm comm;
    int is_inter, size;
    int *kept; /* size ranks TO_WORLD, then JOB_RANKS FROM_WORLD; NULL for the world itself */
    const struct node *origin; /* of rank 0 */
};

static pthread_mutex_t kept_lock = PTHREAD_MUTEX_INITIALIZER;

static int forget(MPI_Comm comm, int key, void *kept, void *state) {
    (void)comm, (void)key, (void)state;
    free(kept);
    return MPI_SUCCESS;
}

static int *kept_ranks(MPI_Comm comm, int size) {
    static int key = MPI_KEYVAL_INVALID;
    void *kept = NULL;
    int is_found = 0;

    pthread_mutex_lock(&kept_lock);
    if (key == MPI_KEYVAL_INVALID)
        MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, forget, &key, NULL);
    MPI_Comm_get_attr(comm, key, &kept, &is_found);
    if (!is_found) {
        kept = calloc((size_t)size + JOB_RANKS, sizeof(int));
        if (kept && MPI_Comm_set_attr(comm, key, kept) != MPI_SUCCESS) {
            free(kept);
            kept = NULL;
        }
    }
    pthread_mutex_unlock(&kept_lock);
    return (int *)kept;
}

/* ABSENT if the other side lacks that process. */
static int translate(const struct members *members, enum direction direction, int rank) {
    int *kept, other = MPI_UNDEFINED;

    if (!members->kept) return rank;
    kept = members->kept + (direction == TO_WORLD ? 0 : members->size) + rank;
    pthread_mutex_lock(&kept_lock);
    if (!*kept) {
        MPI_Group group, world;

        (members->is_inter ? MPI_Comm_remote_group : MPI_Comm_group)(members->comm, &group);
        MPI_Comm_group(MPI_COMM_WORLD, &world);
        if (direction == TO_WORLD)
            MPI_Group_translate_ranks(group, 1, &rank, world, &other);
        else
            MPI_Group_translate_ranks(world, 1, &rank, group, &other);
        MPI_Group_free(&group);
        MPI_Group_free(&world);
        *kept = (other == MPI_UNDEFINED ? (int)ABSENT : other) + KEPT;
    }
    other = *kept - KEPT;
    pthread_mutex_unlock(&kept_lock);
    return other;
}

/* What both queries on a communicator begin with. */
static int begin(const char *call, MPI_Comm comm, int view, struct members *members) {
    int first, code = check_job(call);

    if (code != FJMPI_SUCCESS) return code;
    if (view != FJMPI_LOGICAL && view != FJMPI_TOFU_SYS && view != FJMPI_TOFU_REL)
        return BAD_CALL(call, "view is %d: give FJMPI_LOGICAL, FJMPI_TOFU_SYS or FJMPI_TOFU_REL",
                        view);
    if (comm == MPI_COMM_NULL || MPI_Comm_test_inter(comm, &members->is_inter) != MPI_SUCCESS)
        return FJMPI_ERR_TOPOLOGY_INVALID_COMM;
    (members->is_inter ? MPI_Comm_remote_size : MPI_Comm_size)(comm, &members->size);
    members->comm = comm;
    members->kept = NULL;
    if (comm != MPI_COMM_WORLD && !(members->kept = kept_ranks(comm, members->size))) {
        complain(call, "there is no memory for the communicator's ranks");
        return HSC_FJMPI_ERR_MEMORY;
    }
    first = translate(members, TO_WORLD, 0);
    if (first == ABSENT) return FJMPI_ERR_TOPOLOGY_INVALID_COMM;
    members->origin = node_of(first);
    return FJMPI_SUCCESS;
}

/* Adds a rank to a rising list that keeps the lowest `most`, and returns its new length. */
static int insert(int rank, int *ranks, int count, int most) {
    int at;

    if (count < most)
        count++;
    else if (count == 0 || rank > ranks[count - 1])
        return count;
    for (at = count - 1; at > 0 && ranks[at - 1] > rank; at--) ranks[at] = ranks[at - 1];
    ranks[at] = rank;
    return count;
}

/* The queries. */

int FJMPI_Topology_get_dimension(int *size) {
    int code = check_job(__func__);

    if (code != FJMPI_SUCCESS) return code;
    if (!size) return BAD_CALL(__func__, "size is NULL");
    *size = JOB_DIMENSION;
    return FJMPI_SUCCESS;
}

int FJMPI_Topology_get_shape(int *x, int *y, int *z) {
    int code = check_job(__func__);

    if (code != FJMPI_SUCCESS) return code;
    if (!x || !y || !z) return BAD_CALL(__func__, "x, y or z is NULL");
    *x = shape[0];
    *y = shape[1];
    *z = shape[2];
    return FJMPI_SUCCESS;
}

int FJMPI_Topology_get_coords(MPI_Comm comm, int rank, int view, int maxdims, int coords[]) {
    int most = view == FJMPI_LOGICAL ? LOGICAL_AXES : TOFU_AXES;
    int count = view == FJMPI_LOGICAL ? JOB_DIMENSION : (int)TOFU_AXES;
    const struct node *node;
    struct members members;
    int world_rank, code = begin(__func__, comm, view, &members);

    if (code != FJMPI_SUCCESS) return code;
    if (!coords) return BAD_CALL(__func__, "coords is NULL");
    if (maxdims < 1 || maxdims > most)
        return BAD_CALL(__func__, "maxdims is %d, but this view takes 1 to %d", maxdims, most);
    if (rank < 0 || rank >= members.size)
        return BAD_CALL(__func__, "the communicator has no rank %d: its ranks are 0 to %d", rank,
                        members.size - 1);
    world_rank = translate(&members, TO_WORLD, rank);
    if (world_rank == ABSENT) return FJMPI_ERR_TOPOLOGY_INVALID_COMM;

    node = node_of(world_rank);
    for (int axis = 0; axis < count && axis < maxdims; axis++) {
        if (view == FJMPI_LOGICAL)
            coords[axis] = node->logical[axis];
        else if (view == FJMPI_TOFU_SYS)
            coords[axis] = node->tofu[axis];
        else
            coords[axis] = offset(node, axis) - offset(members.origin, axis);
    }
    return FJMPI_SUCCESS;
}

int FJMPI_Topology_get_ranks(MPI_Comm comm, int view, int coords[], int maxppn, int *outppn,
                             int ranks[]) {
    const struct node *node;
    struct members members;
    int count = 0, code = begin(__func__, comm, view, &members);

    /* So that a caller who ignores an error reads no rank. */
    if (outppn) *outppn = 0;
    if (code != FJMPI_SUCCESS) return code;
    if (!coords || !outppn || (!ranks && maxppn > 0))
        return BAD_CALL(__func__, "coords, outppn or ranks is NULL");
    if (maxppn < 0) return BAD_CALL(__func__, "maxppn is %d: give 0 or more", maxppn);

    code = FJMPI_ERR_TOPOLOGY_NO_PROCESS;
    node = node_at(view, coords, members.origin);
    if (!node) return code;
    for (int at = node->first_run; at < JOB_RUNS; at++) {
        const struct run *run = &runs[runs_by_node[at]];

        if (&nodes[run->node] != node) break;
        for (int world_rank = run[0].first_rank; world_rank < run[1].first_rank; world_rank++) {
            int rank = translate(&members, FROM_WORLD, world_rank);

            if (rank == ABSENT) continue;
            count = insert(rank, ranks, count, maxppn);
            code = FJMPI_SUCCESS;
        }
    }
    *outppn = count;
    return code;
}

/* For mpi_ext.f90, whose communicators are integers. */

#ifdef __cplusplus
extern "C" {
#endif

int hsc_fjmpi_get_coords(int comm, int rank, int view, int maxdims, int coords[]);
int hsc_fjmpi_get_ranks(int comm, int view, int coords[], int maxppn, int *outppn, int ranks[]);

#ifdef __cplusplus
}
#endif

int hsc_fjmpi_get_coords(int comm, int rank, int view, int maxdims, int coords[]) {
    return FJMPI_Topology_get_coords(MPI_Comm_f2c(comm), rank, view, maxdims, coords);
}

int hsc_fjmpi_get_ranks(int comm, int view, int coords[], int maxppn, int *outppn, int ranks[]) {
    return FJMPI_Topology_get_ranks(MPI_Comm_f2c(comm), view, coords, maxppn, outppn, ranks);
}

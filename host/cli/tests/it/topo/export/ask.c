/* Rank 0 answers the file `questions`. A line of it has a communicator, a view, maxdims or
 * maxppn, and then `coords RANK` or `ranks` with six coordinates. */
#include <mpi-ext.h>
#include <stdio.h>

enum { ROOM = 8, UNTOUCHED = 99 };

static const char *name(int code) {
    switch (code) {
    case FJMPI_SUCCESS: return "success";
    case FJMPI_ERR_TOPOLOGY_NO_PROCESS: return "nobody";
    case HSC_FJMPI_ERR_CALL: return "mistake";
    default: return "other";
    }
}

int main(void) {
    const int views[] = {FJMPI_LOGICAL, FJMPI_TOFU_SYS, FJMPI_TOFU_REL, -1};
    int rank, comm, view, most, at[6];
    char call[8];
    MPI_Comm comms[5] = {MPI_COMM_WORLD, MPI_COMM_SELF};
    FILE *questions = fopen("questions", "r");

    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    /* The even ranks from the top down, the odd ones likewise, and a copy of those. */
    MPI_Comm_split(MPI_COMM_WORLD, rank % 2, -rank, &comms[2]);
    MPI_Intercomm_create(comms[2], 0, MPI_COMM_WORLD, rank % 2 ? 10 : 11, 0, &comms[3]);
    FJMPI_Topology_get_coords(comms[3], 1, FJMPI_LOGICAL, 1, at);
    MPI_Comm_dup(comms[3], &comms[4]);

    while (rank == 0 && fscanf(questions, "%d %d %d %7s %d", &comm, &view, &most, call, at) == 5) {
        int answer[ROOM], count = UNTOUCHED, code;

        for (int place = 0; place < ROOM; place++) answer[place] = UNTOUCHED;
        if (call[0] == 'c') {
            code = FJMPI_Topology_get_coords(comms[comm], at[0], views[view], most, answer);
        } else {
            for (int axis = 1; axis < 6; axis++)
                if (fscanf(questions, "%d", &at[axis]) != 1) return 1;
            code = FJMPI_Topology_get_ranks(comms[comm], views[view], at, most, &count, answer);
        }
        printf("%s %d", name(code), count);
        for (int place = 0; place < ROOM; place++) printf(" %d", answer[place]);
        printf("\n");
    }
    for (comm = 2; comm < 5; comm++) MPI_Comm_free(&comms[comm]);
    fclose(questions);
    return MPI_Finalize();
}

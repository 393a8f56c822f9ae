/* One process stands in for a job of RANKS ranks, eight a node, and finds each by its node. */
#include <mpi-ext.h>
#include <stdio.h>

int MPI_Comm_size(MPI_Comm comm, int *size) {
    (void)comm;
    *size = RANKS;
    return MPI_SUCCESS;
}

int main(void) {
    const int views[] = {FJMPI_LOGICAL, FJMPI_TOFU_SYS, FJMPI_TOFU_REL};
    int at[6], ranks[9], count, found = 0;

    MPI_Init(NULL, NULL);
    for (int rank = 0; rank < RANKS; rank++) {
        int view = views[rank % 3];

        FJMPI_Topology_get_coords(MPI_COMM_WORLD, rank, view, view == FJMPI_LOGICAL ? 3 : 6, at);
        FJMPI_Topology_get_ranks(MPI_COMM_WORLD, view, at, 9, &count, ranks);
        found += count == 8 && ranks[rank % 8] == rank;
    }
    FJMPI_Topology_get_coords(MPI_COMM_WORLD, RANKS - 1, FJMPI_TOFU_SYS, 6, at);
    printf("%d %d,%d,%d,%d,%d,%d\n", found, at[0], at[1], at[2], at[3], at[4], at[5]);
    return MPI_Finalize();
}

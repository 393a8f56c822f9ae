/* The last rank prints the job's table, from what each rank found out about itself. C and C++. */
#include <mpi-ext.h>
#include <stdio.h>

#ifndef OMPI_HAVE_MPI_EXT
#error the extensions of Open MPI are hidden
#endif

static void list(const char *before, const int *numbers, int count, const char *between) {
    for (int at = 0; at < count; at++) printf("%s%d", at ? between : before, numbers[at]);
}

int main(void) {
    int rank, size, axes, shape[3], own[9] = {0}, all[12][9], failed;

    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    failed = FJMPI_Topology_get_dimension(&axes) ||
             FJMPI_Topology_get_shape(shape, shape + 1, shape + 2) ||
             FJMPI_Topology_get_coords(MPI_COMM_WORLD, rank, FJMPI_LOGICAL, 3, own) ||
             FJMPI_Topology_get_coords(MPI_COMM_WORLD, rank, FJMPI_TOFU_SYS, 6, own + 3);
    if (failed || size > 12) return MPI_Abort(MPI_COMM_WORLD, 1);
    MPI_Gather(own, 9, MPI_INT, all, 9, MPI_INT, size - 1, MPI_COMM_WORLD);
    if (rank == size - 1) {
        printf("My Dimension= %d\nMy Shape:", axes);
        for (int axis = 0; axis < 3 && shape[axis]; axis++)
            printf("%s %c= %d", axis ? "," : "", "XYZ"[axis], shape[axis]);
        printf("\n\n");
        for (int row = 0; row < size; row++) {
            printf("rank to %.*s : rank= %d, (%.*s)", axes, "xyz", row, 2 * axes - 1, "X,Y,Z");
            list("=( ", all[row], axes, ", ");
            list(" ) (x,y,z,a,b,c)=(", all[row] + 3, 6, ",");
            printf(")\n");
        }
    }
    return MPI_Finalize();
}

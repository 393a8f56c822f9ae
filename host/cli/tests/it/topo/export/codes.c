/* Prints what the four calls return. Its argument is `fatal`, `return` or `spawn`. */
#include <mpi-ext.h>
#include <stdio.h>
#include <string.h>

static void say(int code) {
    printf(code == FJMPI_SUCCESS                        ? " success"
           : code == FJMPI_ERR_TOPOLOGY_INVALID_COMM    ? " invalid"
           : code == FJMPI_ERR_TOPOLOGY_NODE_SHARED_JOB ? " shared"
           : code == HSC_FJMPI_ERR_JOB_SIZE             ? " size"
           : code == HSC_FJMPI_ERR_CALL                 ? " mistake"
                                                        : " other");
}

static void ask(const char *who, MPI_Comm comm) {
    int origin[3] = {0}, out[3];

    printf("%s:", who);
    say(FJMPI_Topology_get_dimension(out));
    say(FJMPI_Topology_get_shape(out, out + 1, out + 2));
    say(FJMPI_Topology_get_coords(comm, 0, FJMPI_LOGICAL, 3, out));
    say(FJMPI_Topology_get_ranks(comm, FJMPI_LOGICAL, origin, 1, out, out + 1));
    printf("\n");
    fflush(stdout);
}

int main(int argc, char **argv) {
    MPI_Comm other;

    MPI_Init(&argc, &argv);
    MPI_Comm_get_parent(&other);
    if (other != MPI_COMM_NULL) {
        ask("child", MPI_COMM_WORLD);
        MPI_Comm_disconnect(&other);
        ask("orphan", MPI_COMM_WORLD);
        return MPI_Finalize();
    }
    if (!strcmp(argv[1], "return")) MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    if (!strcmp(argv[1], "spawn")) {
        MPI_Comm_spawn(argv[0], MPI_ARGV_NULL, 1, MPI_INFO_NULL, 0, MPI_COMM_WORLD, &other,
                       MPI_ERRCODES_IGNORE);
        ask("parent", other);
        MPI_Comm_disconnect(&other);
    }
    ask("world", MPI_COMM_WORLD);
    MPI_Finalize();
    ask("late", MPI_COMM_WORLD);
    return 0;
}

/* Each rank sends 1000 bytes to the rank after the next, and rank 0 puts 700 and gets 300. */
#include <mpi.h>

int main(int argc, char **argv) {
    static char sent[1000], received[1000];
    char *memory;
    int rank, size;
    MPI_Win window;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPI_Sendrecv(sent, 1000, MPI_BYTE, (rank + 2) % size, 0, received, 1000, MPI_BYTE,
                 MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);

    MPI_Win_allocate(1000, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &memory, &window);
    MPI_Win_fence(0, window);
    if (rank == 0) {
        MPI_Put(sent, 700, MPI_BYTE, 1, 0, 700, MPI_BYTE, window);
        MPI_Get(received, 300, MPI_BYTE, 3, 0, 300, MPI_BYTE, window);
    }
    MPI_Win_fence(0, window);
    MPI_Win_free(&window);
    return MPI_Finalize();
}

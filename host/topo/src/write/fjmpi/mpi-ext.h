/* The rank queries of Fujitsu MPI, answered from a layout. Written by hsc topo export.
 *
 * The names are Fujitsu's, but the values are hsc's own: use the names, and on a Fujitsu
 * machine compile against its header. */
#ifndef HSC_FJMPI_H
#define HSC_FJMPI_H

#include <mpi.h>

#define FJMPI_LOGICAL 1
#define FJMPI_TOFU_SYS 2
#define FJMPI_TOFU_REL 3

#define FJMPI_SUCCESS 0
#define FJMPI_ERR_TOPOLOGY_INVALID_COMM 1
#define FJMPI_ERR_TOPOLOGY_NODE_SHARED_JOB 2
#define FJMPI_ERR_TOPOLOGY_NO_PROCESS 3

/* Fujitsu MPI lacks these. Each comes with a message on standard error. */
#define HSC_FJMPI_ERR_CALL 101     /* a bad argument, or MPI is not running */
#define HSC_FJMPI_ERR_JOB_SIZE 102 /* the job has more or fewer ranks than the layout */
#define HSC_FJMPI_ERR_MEMORY 103

#ifdef __cplusplus
extern "C" {
#endif

/* The number of dimensions of the job's shape. */
int FJMPI_Topology_get_dimension(int *size);

/* The job's shape, with 0 for the axes that it lacks. */
int FJMPI_Topology_get_shape(int *x, int *y, int *z);

/* A rank's first maxdims coordinates, or all if it has fewer. Here and below, the ranks of an
 * inter-communicator are those of its remote group. */
int FJMPI_Topology_get_coords(MPI_Comm comm, int rank, int view, int maxdims, int coords[]);

/* The lowest maxppn of the ranks at these coordinates, in rising order, and their number. */
int FJMPI_Topology_get_ranks(MPI_Comm comm, int view, int coords[], int maxppn, int *outppn,
                             int ranks[]);

#ifdef __cplusplus
}
#endif

#endif

/* This file hides the MPI library's own of that name, whose extensions a program may use too.
 * The pragma keeps -pedantic quiet about the directive. */
#if defined(__GNUC__) && defined(__has_include_next)
#pragma GCC system_header
#if __has_include_next(<mpi-ext.h>)
#include_next <mpi-ext.h>
#endif
#endif

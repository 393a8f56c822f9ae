! The rank queries of Fujitsu MPI, for programs that use mpi_f08. Written by hsc topo export.
!
! It passes on the constants of mpi_ext, so compile mpi_ext.f90 first.
module mpi_f08_ext
  use mpi_f08, only: MPI_Comm
  use mpi_ext, get_dimension => FJMPI_Topology_get_dimension, &
               get_shape => FJMPI_Topology_get_shape, &
               get_coords => FJMPI_Topology_get_coords, &
               get_ranks => FJMPI_Topology_get_ranks
  implicit none
  private :: get_dimension, get_shape, get_coords, get_ranks

contains

  subroutine FJMPI_Topology_get_dimension(size, ierror)
    integer, intent(out) :: size
    integer, optional, intent(out) :: ierror
    integer :: code

    call get_dimension(size, code)
    if (present(ierror)) ierror = code
  end subroutine

  subroutine FJMPI_Topology_get_shape(x, y, z, ierror)
    integer, intent(out) :: x, y, z
    integer, optional, intent(out) :: ierror
    integer :: code

    call get_shape(x, y, z, code)
    if (present(ierror)) ierror = code
  end subroutine

  subroutine FJMPI_Topology_get_coords(comm, rank, view, maxdims, coords, ierror)
    type(MPI_Comm), intent(in) :: comm
    integer, intent(in) :: rank, view, maxdims
    integer, intent(out) :: coords(maxdims)
    integer, optional, intent(out) :: ierror
    integer :: code

    call get_coords(comm%MPI_VAL, rank, view, maxdims, coords, code)
    if (present(ierror)) ierror = code
  end subroutine

  subroutine FJMPI_Topology_get_ranks(comm, view, coords, maxppn, outppn, ranks, ierror)
    type(MPI_Comm), intent(in) :: comm
    integer, intent(in) :: view, coords(*), maxppn
    integer, intent(out) :: outppn, ranks(maxppn)
    integer, optional, intent(out) :: ierror
    integer :: code

    call get_ranks(comm%MPI_VAL, view, coords, maxppn, outppn, ranks, code)
    if (present(ierror)) ierror = code
  end subroutine

end module

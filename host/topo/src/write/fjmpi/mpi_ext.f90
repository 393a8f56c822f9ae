! The rank queries of Fujitsu MPI, for programs that use mpi or mpif.h. Written by hsc topo export.
!
! The names are Fujitsu's, but the values are hsc's own. mpi-ext.h describes both.

! The functions of fjmpi.c.
module hsc_fjmpi
  use, intrinsic :: iso_c_binding, only: c_int
  implicit none

  interface
    integer(c_int) function get_dimension(size) bind(c, name='FJMPI_Topology_get_dimension')
      import :: c_int
      integer(c_int) :: size
    end function

    integer(c_int) function get_shape(x, y, z) bind(c, name='FJMPI_Topology_get_shape')
      import :: c_int
      integer(c_int) :: x, y, z
    end function

    integer(c_int) function get_coords(comm, rank, view, maxdims, coords) &
        bind(c, name='hsc_fjmpi_get_coords')
      import :: c_int
      integer(c_int), value :: comm, rank, view, maxdims
      integer(c_int) :: coords(*)
    end function

    integer(c_int) function get_ranks(comm, view, coords, maxppn, outppn, ranks) &
        bind(c, name='hsc_fjmpi_get_ranks')
      import :: c_int
      integer(c_int), value :: comm, view, maxppn
      integer(c_int), intent(in) :: coords(*)
      integer(c_int) :: outppn, ranks(*)
    end function
  end interface

end module

module mpi_ext
  implicit none

  integer, parameter :: FJMPI_LOGICAL = 1
  integer, parameter :: FJMPI_TOFU_SYS = 2
  integer, parameter :: FJMPI_TOFU_REL = 3

  integer, parameter :: FJMPI_SUCCESS = 0
  integer, parameter :: FJMPI_ERR_TOPOLOGY_INVALID_COMM = 1
  integer, parameter :: FJMPI_ERR_TOPOLOGY_NODE_SHARED_JOB = 2
  integer, parameter :: FJMPI_ERR_TOPOLOGY_NO_PROCESS = 3

  integer, parameter :: HSC_FJMPI_ERR_CALL = 101
  integer, parameter :: HSC_FJMPI_ERR_JOB_SIZE = 102
  integer, parameter :: HSC_FJMPI_ERR_MEMORY = 103

contains

  ! Results have no intent(out), since a call may leave some of them as they were.

  subroutine FJMPI_Topology_get_dimension(size, ierror)
    use hsc_fjmpi, only: get_dimension
    integer :: size, ierror

    ierror = get_dimension(size)
  end subroutine

  subroutine FJMPI_Topology_get_shape(x, y, z, ierror)
    use hsc_fjmpi, only: get_shape
    integer :: x, y, z, ierror

    ierror = get_shape(x, y, z)
  end subroutine

  subroutine FJMPI_Topology_get_coords(comm, rank, view, maxdims, coords, ierror)
    use hsc_fjmpi, only: get_coords
    integer, intent(in) :: comm, rank, view, maxdims
    integer :: coords(*), ierror

    ierror = get_coords(comm, rank, view, maxdims, coords)
  end subroutine

  subroutine FJMPI_Topology_get_ranks(comm, view, coords, maxppn, outppn, ranks, ierror)
    use hsc_fjmpi, only: get_ranks
    integer, intent(in) :: comm, view, coords(*), maxppn
    integer :: outppn, ranks(*), ierror

    ierror = get_ranks(comm, view, coords, maxppn, outppn, ranks)
  end subroutine

end module

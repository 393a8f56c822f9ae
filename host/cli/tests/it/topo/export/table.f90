! Rank 0 prints the job's table through each module, and looks each row up in reverse.
program table
  use mpi_f08, only: MPI_Init, MPI_Comm_rank, MPI_Finalize, MPI_COMM_WORLD
  implicit none
  integer :: own

  call MPI_Init()
  call MPI_Comm_rank(MPI_COMM_WORLD, own)
  if (own == 0) call with_integers()
  call with_types()
  call MPI_Finalize()

contains

  subroutine with_integers()
    use mpi, only: world => MPI_COMM_WORLD, null_comm => MPI_COMM_NULL
    use mpi_ext
    integer :: axes, lengths(3), rank, point(3), node(6), found, ranks(2), codes(5)

    call FJMPI_TOPOLOGY_GET_DIMENSION(axes, codes(1))
    call FJMPI_TOPOLOGY_GET_SHAPE(lengths(1), lengths(2), lengths(3), codes(2))
    call print_head(axes, lengths)
    do rank = 0, 11
      call FJMPI_TOPOLOGY_GET_COORDS(world, rank, FJMPI_LOGICAL, axes, point, codes(3))
      call FJMPI_TOPOLOGY_GET_COORDS(world, rank, FJMPI_TOFU_SYS, 6, node, codes(4))
      call print_row(rank, point(:axes), node)
      call FJMPI_TOPOLOGY_GET_RANKS(world, FJMPI_TOFU_SYS, node, 2, found, ranks, codes(5))
      if (any(codes /= FJMPI_SUCCESS) .or. found /= 1 .or. ranks(1) /= rank) error stop 'reverse'
    end do
    call FJMPI_TOPOLOGY_GET_COORDS(null_comm, 0, FJMPI_LOGICAL, 3, point, codes(1))
    if (codes(1) /= FJMPI_ERR_TOPOLOGY_INVALID_COMM) error stop 'no communicator'
  end subroutine

  subroutine with_types()
    use mpi_f08
    use mpi_f08_ext
    type(MPI_Comm) :: reversed
    integer :: axes, lengths(3), rank, point(3), node(6), last(6), found, ranks(2), code

    call MPI_Comm_split(MPI_COMM_WORLD, 0, -own, reversed)
    if (own /= 0) return
    call FJMPI_Topology_get_dimension(size=axes)
    call FJMPI_Topology_get_shape(x=lengths(1), y=lengths(2), z=lengths(3))
    call print_head(axes, lengths)
    call FJMPI_Topology_get_coords(MPI_COMM_WORLD, 11, FJMPI_TOFU_SYS, 6, last)
    do rank = 0, 11
      call FJMPI_Topology_get_coords(reversed, 11 - rank, FJMPI_LOGICAL, 3, point)
      call FJMPI_Topology_get_coords(comm=reversed, rank=11 - rank, view=FJMPI_TOFU_REL, &
                                     maxdims=6, coords=node, ierror=code)
      call print_row(rank, point(:axes), last + node)
      call FJMPI_Topology_get_ranks(reversed, FJMPI_TOFU_REL, node, 2, found, ranks)
      if (code /= FJMPI_SUCCESS .or. found /= 1 .or. ranks(1) /= 11 - rank) error stop 'reverse'
    end do
    call FJMPI_Topology_get_ranks(comm=reversed, view=FJMPI_LOGICAL, coords=lengths, maxppn=2, &
                                  outppn=found, ranks=ranks, ierror=code)
    if (code /= FJMPI_ERR_TOPOLOGY_NO_PROCESS .or. found /= 0) error stop 'no process'
  end subroutine

  subroutine print_head(axes, lengths)
    integer, intent(in) :: axes, lengths(3)
    character(*), parameter :: names = 'XYZ'
    integer :: axis

    print '("My Dimension= ", i0)', axes
    print '("My Shape: ", *(a, "= ", i0, :, ", "))', &
      (names(axis:axis), lengths(axis), axis = 1, count(lengths /= 0))
    print '()'
  end subroutine

  subroutine print_row(rank, point, node)
    integer, intent(in) :: rank, point(:), node(6)
    character(*), parameter :: title = 'xyz', key = 'X,Y,Z'

    write (*, '("rank to ", a, " : rank= ", i0, ", (", a, ")=( ", *(i0, :, ", "))', advance='no') &
      title(:size(point)), rank, key(:2 * size(point) - 1), point
    print '(" ) (x,y,z,a,b,c)=(", 5(i0, ","), i0, ")")', node
  end subroutine

end program

! SPDX-License-Identifier: GPL-3.0-or-later
module meshes
  implicit none
  type :: mesh
    real(8), allocatable :: area(:)
  contains
    procedure :: make
  end type
contains
  subroutine make(self, n)
    class(mesh), intent(inout) :: self
    integer, intent(in) :: n
    allocate(self%area(n), source=1d0)
  end subroutine
end module

program storage
  use meshes
  implicit none
  type(mesh) :: fine
  class(mesh), allocatable :: coarse
  real(8), allocatable :: left(:), right(:), total(:)
  real(8) :: same(500), alike(500)
  equivalence (same, alike)
  integer :: i, n

  n = 500 + command_argument_count()
  allocate(coarse, left(n), right(n), total(n))
  call fine%make(n)
  call coarse%make(n)
  left = 1; right = 2; same = 3
  !$omp parallel num_threads(1) firstprivate(left, right)
  do i = 1, n
    ! This line ends just before a column where GCC starts a new table of locations.
    total(i) = fine%area(i) + coarse%area(i) + left(i) + right(max(i, 2)) + alike(i)                                       + 1
  end do
  !$omp end parallel
  print *, sum(total)
end program

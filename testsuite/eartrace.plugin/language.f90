! SPDX-License-Identifier: GPL-3.0-or-later
! Makes 1000 stores to `squares` in a parallel region.
program language
    implicit none
    integer, allocatable :: squares(:)
    integer :: i

    allocate (squares(1000))
    !$omp parallel do num_threads(2)
    do i = 1, 1000
        squares(i) = i * i
    end do
    print *, sum(squares)
end program

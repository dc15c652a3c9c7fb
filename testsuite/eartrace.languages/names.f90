module grid
  implicit none
  type particle
    real(8) :: mass, speed(3)
    real(8), allocatable :: trail(:)
  end type
  real(8), allocatable :: heat(:,:)
  real(8) :: fixed(5,0:19,20)
  type(particle), allocatable :: cloud(:)
contains
  subroutine make(array, n)
    real(8), allocatable, intent(out) :: array(:)
    integer :: n
    allocate(array(n))
  end subroutine

  subroutine launch(body, n)
    type(particle) :: body
    integer :: n
    allocate(body%trail(n))
  end subroutine

  subroutine work(explicit, assumed, body, n)
    integer :: n, i, j
    real(8) :: explicit(n,n), assumed(:), automatic(n), first(20), second(20,20)
    type(particle) :: body
    common /shared/ first, second
    !$ear begin("sweep") period(1)
    !$omp parallel do num_threads(2) shared(/shared/)
    do j = 1, n
      do i = 2, n
        explicit(i-1,j) = i
        heat(i,j) = i
        fixed(3,i,j) = i
        second(i,j) = i
      end do
      assumed(j) = j
      automatic(j) = j
      first(j) = j
      cloud(j)%mass = j
      cloud(j)%speed(2) = j
      body%trail(j) = j
    end do
    !$EAR END
    print *, automatic(2)
  end subroutine
end module

program names
  use grid
  real(8), allocatable :: left(:), right(:)
  type(particle) :: probe
  call make(left, 1000)
  call make(right, 1000)
  call launch(probe, 1000)
  allocate(heat(20,20), cloud(20))
  call work(left, right, probe, 10 + command_argument_count())
  call eartrace_begin("whole")
  heat(:,3) = right(3) + command_argument_count()
  call eartrace_end()
  print *, heat(2,3), heat(2,2), right(2), probe%trail(2), cloud(2)%mass, cloud(2)%speed(2), fixed(3,2,2)
end program

! Fortran owns an array in the pool, and kernels in C++ work on it.
program slopes
  use gator_mod
  use, intrinsic :: iso_c_binding
  implicit none

  interface
    subroutine fill(q, nx, nz) bind(C)
      import :: c_double, c_int
      integer(c_int), value :: nx, nz
      real(c_double) :: q(0:nx + 1, nz)
    end subroutine
    real(c_double) function total_slope(q, nx, nz) bind(C)
      import :: c_double, c_int
      integer(c_int), value :: nx, nz
      real(c_double) :: q(0:nx + 1, nz)
    end function
  end interface

  integer, parameter :: nx = 8, nz = 4
  real(c_double), pointer :: q(:, :)
  real(c_double) :: total

  call gator_init()
  call gator_allocate(q, [nx + 2, nz], [0, 1])
  call fill(q, nx, nz)
  total = total_slope(q, nx, nz)
  call gator_deallocate(q)
  call gator_finalize()

  print "(a, f0.1)", "The slopes add up to ", total
  if (nint(total) /= nx * nz * (nz + 1)) error stop "that is wrong"
end program

! Allocates each type once and each rank once, and checks the bounds and the room that they get.
program every_pointer
  use gator_mod
  use, intrinsic :: iso_c_binding
  implicit none
  integer(4), pointer :: a(:)
  integer(8), pointer :: b(:, :)
  real(4), pointer :: c(:, :, :)
  real(8), pointer :: d(:, :, :, :)
  complex(4), pointer :: e(:, :, :, :, :)
  complex(8), pointer :: f(:, :, :, :, :, :)
  logical, pointer :: g(:, :, :, :, :, :, :)
  real(8), pointer :: empty(:)
  integer(c_intptr_t) :: starts(7), ends(7)
  integer :: m, n

  call gator_init()
  call gator_init()
  call gator_allocate(a, [1000], [-5])
  call gator_allocate(b, [30, 20])
  call gator_allocate(c, [9, 8, 7], [0, 1, 2])
  call gator_allocate(d, [5, 6, 7, 8])
  call gator_allocate(e, [2, 3, 4, 5, 6])
  call gator_allocate(f, [2, 3, 4, 5, 6, 7])
  call gator_allocate(g, [2, 3, 2, 3, 2, 3, 4], [1, 1, 1, 1, 1, 1, -1])
  call gator_allocate(empty, [0])
  if (any(ubound(a) /= [994]) .or. any(lbound(b) /= 1) .or. any(ubound(c) /= [8, 8, 8])) error stop 1
  if (size(f) /= 5040 .or. ubound(g, 7) /= 2 .or. size(empty) /= 0) error stop 2

  starts = transfer([c_loc(a), c_loc(b), c_loc(c), c_loc(d), c_loc(e), c_loc(f), c_loc(g)], starts)
  ends = starts + [4 * size(a), 8 * size(b), 4 * size(c), 8 * size(d), 8 * size(e), 16 * size(f), 4 * size(g)]
  do m = 1, 7
    do n = 1, m - 1
      if (starts(m) < ends(n) .and. starts(n) < ends(m)) error stop 3
    end do
  end do

  call gator_deallocate(a)
  call gator_deallocate(b)
  call gator_deallocate(c)
  call gator_deallocate(d)
  call gator_deallocate(e)
  call gator_deallocate(f)
  call gator_deallocate(g)
  call gator_deallocate(empty)
  if (associated(a) .or. associated(g)) error stop 4
  call gator_finalize()
end program

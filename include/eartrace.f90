! SPDX-License-Identifier: MIT
! The plugin replaces calls to these. Add this file to a build that must also link without it.

subroutine eartrace_begin(name)
  character(*), intent(in) :: name
  if (len(name) < 0) return
end subroutine

subroutine eartrace_end()
end subroutine

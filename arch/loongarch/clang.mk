# SPDX-License-Identifier: MIT
# clang's own flags for this instruction set.

# Its CFI gives a frame to the paths that do without one, and gdb believes that.
loongarch-clang.kernel_cflags := -mllvm -enable-shrink-wrap=false

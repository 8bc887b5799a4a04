/* SPDX-License-Identifier: MIT */
/* What every portable way in needs: the call to C, and the return. */
#define CPU(offset) offset(%esi)
#define PUSHED BS_ALL_REGISTERS
#include <trace/shortcuts.inc>
#include <trace/hook/ready.inc>

	.text
	default_port_ready R_386_PC32, "mov $1, %eax", ret, -4

/* A shortcut that gives up goes on at bs_portable_slowly. */
FUNC(bs_slow_trampoline)
	begin_entry
LABEL(bs_portable_slowly)
	enter_in_c bs_portable_enter
	restore_all
	ret
END(bs_slow_trampoline)

FUNC(bs_portable_return)
	return_stubs
	begin_exit
	find_code %esi
	mov	bs_port_buffer - .Lhere(%esi), %esi
	lock	3f
	graph_exit
	unlock
1:	.cfi_remember_state
	end_exit
	notrack jmp *%ecx		/* a return address has no endbr32 */
	.cfi_restore_state

	other_exits
	unlock
3:	exit_in_c bs_portable_exit
	jmp	1b
END(bs_portable_return)

/* SPDX-License-Identifier: MIT */
/*
 * The default bs_port_ready(), whose two instructions are given, and a word that
 * the linker makes 0 only if that is the one in use. -pg's hook tests the word
 * before it touches the buffer, and leaves the asking to C. The relocation is
 * spelt out, or the assembler would work the word out itself. Where relocations have
 * no addend of their own, that is \in_place.
 */
	.macro	default_port_ready relative, true, return, in_place=0
	.weak	bs_port_ready
	.balign	4
LABEL(bs_asks_port)
	.reloc	., \relative, bs_port_ready - 4
	.long	\in_place
	.type	bs_port_ready, %function
LABEL(bs_always_ready)
bs_port_ready:
	\true
	\return
	.size	bs_port_ready, . - bs_port_ready
	.endm

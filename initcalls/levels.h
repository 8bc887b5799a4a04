/* SPDX-License-Identifier: MIT */
/* Also read by the linker scripts, so it holds only macros. */
#ifndef INITCALLS_LEVELS_H
#define INITCALLS_LEVELS_H

/*
 * The boot levels in order, each with what is usable once it has run. The
 * first already has memory, interrupts, threads, sleeping and printk.
 */
/* clang-format off */
#define INITCALL_LEVELS(level)						\
	level(console)	/* output that is seen */			\
	level(security)	/* the stack canary, the measurements */	\
	level(early)	/* the other CPUs */				\
	level(pure)	/* tables that depend on nothing */		\
	level(core)	/* the root directory */			\
	level(postcore)	/* console input */				\
	level(arch)	/* the wall clock */				\
	level(subsys)	/* PCI and virtio devices */			\
	level(fs)	/* the files under /proc and /sys */		\
	level(rootfs)	/* the initramfs's files */			\
	level(device)	/* drivers; probes in threads may be running */	\
	level(late)	/* every probe's result */
/* clang-format on */

#define THREAD_STACK_SIZE 65536
/* More than a switch, or an interrupt until the tracer knows of it, takes. */
#define STACK_PROBE 768
#define STACK_GUARD_SIZE 65536
/* Initcalls run on this stack, and are the likeliest to have a huge array. */
#define BOOT_GUARD_SIZE 0x100000

#endif

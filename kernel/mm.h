/* SPDX-License-Identifier: MIT */
#ifndef KERNEL_MM_H
#define KERNEL_MM_H

#include <kernel/kernel.h>

#define FREED_CODE 0xcc /* what it is filled with */

void mm_init(void);
void free_init_memory(void);

/* Contiguous, page-aligned and not cleared; NULL if there is no room. */
void *alloc_pages(size_t bytes);
/* The same, aligned to @align and ending by @limit. */
void *alloc_pages_below(size_t bytes, size_t align, unsigned long limit);
void free_pages(void *pages, size_t bytes);
/* Gives the allocator the whole pages in a range that it did not own. */
size_t release_memory(u64 start, u64 end);
size_t free_memory(void);
/* What kmalloc() has taken of that, and has not handed out. */
size_t kmalloc_spare(void);

/* stacks.c */
struct cpu;

void stacks_init(void);
/* THREAD_STACK_SIZE bytes above a guard; NULL if there is no room. */
void *alloc_stack(void);
void free_stack(void *stack);
/* Before @cpu, which is this one, moves to another stack. */
void see_new_guards(struct cpu *cpu);

#endif

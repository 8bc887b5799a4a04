// SPDX-License-Identifier: MIT
/*
 * Threads' stacks, each above an unmapped guard. They are cut from whole large
 * pages, which nothing else uses while they are split, and are never given back.
 */
#include <boot/boot_info.h>
#include <initcalls/levels.h>
#include <kernel/arch.h>
#include <kernel/mm.h>

#define CHUNK_SIZE (2 * MiB)
#define SLOT_SIZE (STACK_GUARD_SIZE + THREAD_STACK_SIZE)

static struct free_stack {
	struct free_stack *next;
} * free_stacks;
static unsigned int nr_chunks;
static struct spinlock lock;

static __always_inline void push(void *stack)
{
	*(struct free_stack *)stack = (struct free_stack){ free_stacks };
	free_stacks = stack;
}

static void add_chunk(void)
{
	char *chunk = alloc_pages_below(CHUNK_SIZE, CHUNK_SIZE, ~0UL);

	if (!chunk)
		return;
	for (char *slot = chunk; slot < chunk + CHUNK_SIZE; slot += SLOT_SIZE)
		if (!arch_unmap((unsigned long)slot, STACK_GUARD_SIZE))
			push(slot + STACK_GUARD_SIZE);
	__atomic_store_n(&nr_chunks, nr_chunks + 1, __ATOMIC_RELEASE);
}

void *alloc_stack(void)
{
	unsigned long flags = lock_irqsave(&lock);
	struct free_stack *stack;

	if (!free_stacks)
		add_chunk();
	stack = free_stacks;
	if (stack)
		free_stacks = stack->next;
	unlock_irqrestore(&lock, flags);
	return stack;
}

void free_stack(void *stack)
{
	unsigned long flags = lock_irqsave(&lock);

	push(stack);
	unlock_irqrestore(&lock, flags);
}

notrace void see_new_guards(struct cpu *cpu)
{
	unsigned int count = __atomic_load_n(&nr_chunks, __ATOMIC_ACQUIRE);

	if (cpu->chunks_seen != count)
		arch_flush_tlb();
	cpu->chunks_seen = count;
}

/* The idle threads' come first, as the rings may take most of what is left. */
void __init stacks_init(void)
{
	arch_prepare_guards();
	if (arch_unmap((unsigned long)boot_guard_start,
		       boot_stack_start - boot_guard_start))
		panic("too little memory for page tables");
	for (size_t i = 0; i <= boot_info.nr_cpus; i += CHUNK_SIZE / SLOT_SIZE)
		add_chunk();
}

// SPDX-License-Identifier: MIT
#include <gelf.h>
#include <sys/mman.h>

#include <lib/bytes.h>
#include <tools/bootscope/input/memory.h>
#include <tools/lib/code.h>

/* Where a core's NT_PRSTATUS note has its registers. */
#define REGISTERS_AT(word_size) ((word_size) == 8 ? 112 : 72)
#define WINDOW (256UL << 10) /* of the file, in memory at once */

static void read_registers(struct memory *memory, Elf_Data *notes,
			   const GElf_Ehdr *header)
{
	size_t name, at, size = header->e_ident[EI_CLASS] == ELFCLASS64 ? 8 : 4;
	bool big_endian = header->e_ident[EI_DATA] == ELFDATA2MSB;
	/* QEMU gives a 32-bit PC a 64-bit core, as its ROM ends at 4 GiB. */
	const struct isa *isa = find_isa(header->e_machine, size, big_endian) ?:
					find_isa(header->e_machine, 4,
						 big_endian);
	u64 (*get)(const void *, size_t) = big_endian ? get_be : get_le;
	GElf_Nhdr note;

	size = isa ? isa->word_size : size;
	for (size_t next = 0;
	     isa && notes &&
	     (next = gelf_getnote(notes, next, &note, &name, &at));) {
		const u8 *status = (u8 *)notes->d_buf + at;
		size_t first = REGISTERS_AT(
			note.n_descsz == isa->wide_status_size ? 8 : size);
		size_t pc = first + size * isa->core_pc;
		size_t sp = first + size * isa->core_sp;

		if (note.n_type == NT_PRSTATUS &&
		    note.n_descsz >= max(pc, sp) + size)
			*APPEND(memory->cpus) = (struct registers){
				get(status + pc, size), get(status + sp, size)
			};
	}
}

static void read_core(struct memory *memory, Elf *elf, const GElf_Ehdr *header)
{
	GElf_Phdr segment;

	memory->is_cut_short = header->e_phoff + (u64)header->e_phnum *
							 header->e_phentsize >
			       memory->size;
	for (int i = 0; gelf_getphdr(elf, i, &segment); i++) {
		u64 left = memory->size -
			   min((u64)segment.p_offset, (u64)memory->size);

		memory->is_cut_short |= segment.p_filesz > left;
		if (segment.p_type == PT_NOTE)
			read_registers(memory,
				       elf_getdata_rawchunk(
					       elf, (off_t)segment.p_offset,
					       segment.p_filesz, ELF_T_NHDR),
				       header);
		/* QEMU gives physical addresses, and gdb only virtual ones. */
		if (segment.p_type == PT_LOAD)
			*APPEND(memory->segments) = (struct segment){
				segment.p_paddr ?: segment.p_vaddr,
				segment.p_offset,
				min((u64)segment.p_filesz, left),
				segment.p_filesz
			};
	}
}

void memory_open(struct memory *memory, const u8 *bytes, size_t size,
		 bool is_mapped)
{
	GElf_Ehdr header;
	Elf *elf;

	*memory = (struct memory){ bytes, size, is_mapped };
	elf_version(EV_CURRENT);
	elf = elf_memory((char *)bytes, size);
	if (gelf_getehdr(elf, &header)) {
		memory->is_core = header.e_type == ET_CORE;
		memory->is_program = !memory->is_core;
	} else {
		memory->is_cut_short = size >= SELFMAG &&
				       !memcmp(bytes, ELFMAG, SELFMAG);
	}
	if (memory->is_core)
		read_core(memory, elf, &header);
	else
		*APPEND(memory->segments) = (struct segment){ 0, 0, size,
							      size };
	elf_end(elf);
}

void memory_close(struct memory *memory)
{
	free(memory->segments.at);
	free(memory->cpus.at);
}

static void note_reading(struct memory *memory, size_t size)
{
	memory->bytes_read += size;
	if (memory->bytes_read < WINDOW || !memory->is_mapped)
		return;
	madvise((void *)memory->bytes, memory->size, MADV_DONTNEED);
	memory->bytes_read = 0;
}

const u8 *memory_find(struct memory *memory, const u8 *from, const void *text,
		      size_t size)
{
	for (size_t at = from - memory->bytes; at < memory->size;
	     at += WINDOW) {
		const u8 *found = memmem(memory->bytes + at,
					 min(memory->size - at, WINDOW + size),
					 text, size);

		if (found)
			return found;
		note_reading(memory, WINDOW);
	}
	return NULL;
}

void memory_place(struct memory *memory, u64 offset, u64 address)
{
	EACH(segment, memory->segments)
		if (offset - segment->offset < segment->size)
			memory->bias = segment->address + offset -
				       segment->offset - address;
}

bool memory_read(struct memory *memory, u64 address, void *to, size_t size)
{
	EACH(segment, memory->segments) {
		u64 at = address + memory->bias - segment->address;

		if (at < segment->size && size <= segment->size - at) {
			memcpy(to, memory->bytes + segment->offset + at, size);
			note_reading(memory, size);
			return true;
		}
	}
	memset(to, 0, size);
	return false;
}

bool memory_lost(const struct memory *memory, u64 address, size_t size)
{
	EACH(segment, memory->segments) {
		u64 at = address + memory->bias - segment->address;

		if (at < segment->whole_size && at + size > segment->size &&
		    segment->size < segment->whole_size)
			return true;
	}
	return false;
}

// SPDX-License-Identifier: MIT
/*
 * A core of a LoongArch guest, put together from the monitor's other commands.
 * QEMU 7.2 cannot write one, and later versions give the last trap's pc in theirs.
 */
#include <elf.h>

#include <tools/supervise/supervise.h>

#ifndef EM_LOONGARCH
#define EM_LOONGARCH 258
#endif
#define MAX_BANKS 16
#define MAX_CPUS 64

/* Linux's NT_PRSTATUS. */
struct note {
	Elf64_Nhdr header;
	char name[8];
	struct __attribute__((__packed__)) status {
		char process[112];
		uint64_t r[32], original_a0, pc, rest[12];
	} status;
};

static struct {
	Elf64_Ehdr header;
	Elf64_Phdr segments[1 + MAX_BANKS]; /* the notes, then RAM */
	struct note notes[MAX_CPUS];
} head = {
	.header = { .e_ident = { ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64,
				 ELFDATA2LSB, EV_CURRENT },
		    .e_type = ET_CORE,
		    .e_machine = EM_LOONGARCH,
		    .e_version = EV_CURRENT,
		    .e_phoff = sizeof(Elf64_Ehdr),
		    .e_ehsize = sizeof(Elf64_Ehdr),
		    .e_phentsize = sizeof(Elf64_Phdr),
		    .e_phnum = 1 },
	.segments = { { .p_type = PT_NOTE,
			.p_offset = offsetof(__typeof__(head), notes) } },
};

/* Reads the number after the next @label, and moves *@text past it. */
static uint64_t number_after(char **text, const char *label)
{
	char *at = *text ? strstr(*text, label) : NULL;

	*text = at;
	return at ? strtoull(at + strlen(label), text, 16) : 0;
}

static void add_cpus(char *text)
{
	for (struct note *note = head.notes; note < head.notes + MAX_CPUS;
	     note++) {
		note->status.pc = number_after(&text, " PC=");
		for (int i = 0; i < 32; i++) {
			char label[16];

			snprintf(label, sizeof(label), " r%d ", i);
			note->status.r[i] = number_after(&text, label);
		}
		if (!text)
			return;
		note->header = (Elf64_Nhdr){ sizeof("CORE"),
					     sizeof(note->status),
					     NT_PRSTATUS };
		strcpy(note->name, "CORE");
		head.segments->p_filesz += sizeof(*note);
	}
}

/* Rows are "START-LAST (prio N, ram)". Each view of the memory has them again. */
static bool add_banks(const char *text, int file)
{
	off_t size = (sizeof(head) + 4095) / 4096 * 4096;
	unsigned long long start, last, next = 0;

	for (; (text = strstr(text, "\\n")) && head.header.e_phnum <= MAX_BANKS;
	     text++) {
		int matched = 0;

		/* NOLINTNEXTLINE(cert-err34-c) */
		if (sscanf(text, "\\n %16llx-%16llx (prio %*d, ram)%n", &start,
			   &last, &matched) != 2 ||
		    !matched || start < next)
			continue;
		next = last + 1;
		head.segments[head.header.e_phnum++] = (Elf64_Phdr){
			.p_type = PT_LOAD,
			.p_offset = size,
			.p_vaddr = start,
			.p_paddr = start,
			.p_filesz = next - start,
			.p_memsz = next - start,
		};
		if (!monitor_save_memory(start, next - start, file, &size))
			return false;
	}
	return next;
}

bool save_loongarch_core(int file)
{
	char *registers, *map;
	bool saved;

	monitor_send("{\"execute\": \"stop\"}");
	registers = monitor_ask("info registers -a");
	map = registers ? monitor_ask("info mtree -f") : NULL;
	add_cpus(registers);
	saved = map && add_banks(map, file) &&
		pwrite(file, &head, sizeof(head), 0) == sizeof(head);
	free(registers);
	free(map);
	return saved;
}

// SPDX-License-Identifier: MIT
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include <tools/lib/spool.h>

#define CHUNK_SIZE 16384UL
#define NR_CHUNKS 16

/* Each chunk of the file has one place among those that are in memory. */
struct spool {
	u64 size;
	FILE *file;
	struct chunk {
		u64 start;
		u8 *bytes;
		bool changed;
	} chunks[NR_CHUNKS];
};

static const char *folder(void)
{
	const char *chosen = getenv("TMPDIR");

	return chosen && *chosen ? chosen : P_tmpdir;
}

static void __noreturn give_up(void)
{
	err(EXIT_UNUSABLE, "a temporary file in %s (TMPDIR)", folder());
}

FILE *temporary_file(void)
{
	char *path = text_of("%s/bootscope-XXXXXX", folder());
	int fd = mkostemp(path, O_CLOEXEC);
	FILE *file;

	/* A system with nowhere to write can still read a log. */
	if (fd < 0)
		fd = memfd_create("bootscope", MFD_CLOEXEC);
	else
		unlink(path);
	free(path);
	file = fdopen(fd, "w+");
	if (!file)
		give_up();
	return file;
}

void flush_temporary(FILE *file)
{
	if (fflush(file) || ferror(file))
		give_up();
}

struct spool *new_spool(void)
{
	return calloc(1, sizeof(struct spool));
}

void free_spool(struct spool *spool)
{
	if (!spool)
		return;
	for (size_t i = 0; i < NR_CHUNKS; i++)
		free(spool->chunks[i].bytes);
	if (spool->file)
		fclose(spool->file);
	free(spool);
}

u64 spool_size(const struct spool *spool)
{
	return spool ? spool->size : 0;
}

static void write_back(struct spool *spool, const struct chunk *chunk)
{
	if (!spool->file) {
		/* A limit on the size of files then gets its message. */
		signal(SIGXFSZ, SIG_IGN);
		spool->file = temporary_file();
	}
	for (size_t done = 0; done < CHUNK_SIZE;) {
		ssize_t more = pwrite(fileno(spool->file), chunk->bytes + done,
				      CHUNK_SIZE - done,
				      (off_t)(chunk->start + done));

		if (more <= 0)
			give_up();
		done += more;
	}
}

static struct chunk *chunk_at(struct spool *spool, u64 offset)
{
	struct chunk *chunk = &spool->chunks[offset / CHUNK_SIZE % NR_CHUNKS];
	u64 start = ALIGN_DOWN(offset, CHUNK_SIZE);
	ssize_t got = 0;

	if (chunk->bytes && chunk->start == start)
		return chunk;
	if (chunk->changed)
		write_back(spool, chunk);
	*chunk = (struct chunk){ start, chunk->bytes ?: malloc(CHUNK_SIZE) };
	if (spool->file && start < spool->size)
		got = pread(fileno(spool->file), chunk->bytes, CHUNK_SIZE,
			    (off_t)start);
	if (got < 0 || !chunk->bytes)
		give_up();
	memset(chunk->bytes + got, 0, CHUNK_SIZE - got);
	return chunk;
}

static void transfer(struct spool *spool, u64 offset, u8 *bytes, size_t size,
		     bool writes)
{
	while (size) {
		struct chunk *chunk = chunk_at(spool, offset);
		size_t at = offset % CHUNK_SIZE,
		       part = min(size, CHUNK_SIZE - at);

		memcpy(writes ? chunk->bytes + at : bytes,
		       writes ? bytes : chunk->bytes + at, part);
		chunk->changed |= writes;
		offset += part;
		bytes += part;
		size -= part;
	}
}

void spool_write(struct spool *spool, u64 offset, const void *from, size_t size)
{
	transfer(spool, offset, (u8 *)from, size, true);
	spool->size = max(spool->size, offset + size);
}

void spool_append(struct spool *spool, const void *from, size_t size)
{
	spool_write(spool, spool->size, from, size);
}

void spool_read(struct spool *spool, u64 offset, void *to, size_t size)
{
	transfer(spool, offset, to, size, false);
}

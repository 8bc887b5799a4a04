// SPDX-License-Identifier: MIT
/* The security level: a stack canary, and measurements of what was booted. */
#include <boot/boot_info.h>
#include <kernel/sha256.h>

unsigned long __stack_chk_guard = 0xff0a0d00;

/* Not traced, so that its return address is the real one. */
notrace void __noreturn __stack_chk_fail(void)
{
	panic("stack-protector: %ps overran its stack frame",
	      (char *)__builtin_return_address(0) - 1);
}

static unsigned long __init pick_canary(void)
{
	u32 pool[SHA256_WORDS + 2], digest[SHA256_WORDS];

	if (!boot_info.seed_size)
		pr_debug(
			"the firmware gave no seed, so there is only the counter\n");
	sha256(boot_info.seed ?: "", boot_info.seed_size, pool);
	bs_put64(pool + SHA256_WORDS, bs_counter());
	sha256(pool, sizeof(pool), digest);
	/* The zero byte stops a runaway string. */
	return bs_get64(digest) << 8;
}

static outlives_canary int __init canary_init(void)
{
	__stack_chk_guard = pick_canary();
	return 0;
}
security_initcall(canary_init);

static void __init measure(const char *what, const void *data, size_t size)
{
	u32 d[SHA256_WORDS];

	sha256(data, size, d);
	pr_info("%s: sha256 %08x%08x%08x%08x%08x%08x%08x%08x\n", what, d[0],
		d[1], d[2], d[3], d[4], d[5], d[6], d[7]);
}

/* Code and constants as they are in memory, with whatever the tracer patched. */
static int __init measure_image(void)
{
	measure("image", bs_image_start, rodata_end - bs_image_start);
	return 0;
}
security_initcall(measure_image);

static int __init measure_initrd(void)
{
	const struct range *initrd = &boot_info.initrd;

	if (initrd->end)
		measure("initrd", (void *)(uintptr_t)initrd->start,
			initrd->end - initrd->start);
	return 0;
}
security_initcall(measure_initrd);

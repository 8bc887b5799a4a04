// SPDX-License-Identifier: MIT
/* The shortcut for a message of two numbers, where the sites mask interrupts. */
#include <trace/hook/hook.h>

#define WORDS BS_SHORT_MESSAGE_WORDS

noinline void bs_message2_slowly(struct bs_message_site *site, u64 a, u64 b)
{
	if (site->plain) {
		u32 payload[WORDS] = { (unsigned long)site };

		bs_put64(payload + 1, a);
		bs_put64(payload + 3, b);
		bs_write_record(BS_LONG_MESSAGE, payload, WORDS);
	} else {
		bs_message(site, (const u64[BS_MAX_MESSAGE_ARGS]){ a, b });
	}
}

/* With its one call in tail position, it needs no frame. An architecture may have its own. */
__attribute__((__weak__)) void bs_message2(struct bs_message_site *site, u64 a,
					   u64 b)
{
	if (likely(site->plain)) {
		unsigned long flags = bs_irq_save();
		struct bs_cpu *cpu = bs_this_cpu();
		u64 now = BS_SHORTCUTS_CALL_CLOCK ? bs_port_clock() :
						    bs_counter();

		if (likely(!bs_mode_has_changed(cpu) &&
			   bs_has_room(cpu, now,
				       BS_LONG_HEADER_WORDS + WORDS))) {
			u32 *payload = bs_payload(cpu);

			payload[0] = (unsigned long)site;
			bs_put64(payload + 1, a);
			bs_put64(payload + 3, b);
			bs_commit_long(cpu, now, BS_LONG_MESSAGE, WORDS);
			bs_irq_restore(flags);
			return;
		}
		bs_irq_restore(flags);
	}
	bs_message2_slowly(site, a, b);
}

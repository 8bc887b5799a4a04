// SPDX-License-Identifier: MIT
#include <tools/bootscope/input/anchor.h>
#include <tools/bootscope/input/swap.h>

static bool is_whole(const struct bs_anchor *anchor)
{
	return anchor->sum == bs_sum(anchor, &anchor->sum);
}

/* The magic alone is no anchor: every image has it among its strings. */
static bool check_anchor(struct found *found, const char **problem)
{
	struct bs_anchor *anchor = &found->anchor;

	found->is_swapped = anchor->version > UINT16_MAX;
	if (found->is_swapped)
		swap_words(anchor, sizeof(*anchor));
	if (anchor->version != BS_ANCHOR_VERSION) {
		if (is_whole(anchor))
			*problem =
				"its rings are in a newer format; update bootscope";
		return false;
	}
	if (!is_whole(anchor)) {
		*problem =
			"the description of its rings is damaged, so they are not read";
		return false;
	}
	if (found->is_swapped)
		mend_anchor(anchor);
	return true;
}

size_t find_anchors(struct memory *memory, struct found found[MAX_ANCHORS],
		    const char **problem)
{
	size_t count = 0;

	for (const u8 *at = memory->bytes;
	     count < MAX_ANCHORS &&
	     (at = memory_find(memory, at, BS_ANCHOR_MAGIC,
			       sizeof(BS_ANCHOR_MAGIC))) &&
	     memory->size - (at - memory->bytes) >= sizeof(found->anchor);
	     at++) {
		memcpy(&found[count].anchor, at, sizeof(found->anchor));
		found[count].offset = at - memory->bytes;
		count += check_anchor(&found[count], problem);
	}
	return count;
}

// SPDX-License-Identifier: MIT
/* x86-64's part of mktables. It runs on the host. */
#include "../../trace/sites.h"

enum { RBP = 6, RSP = 7 };

const struct arch arch = {
	.nops = nops,
	.nops_size = sizeof(nops),
	.max_site_offset = 4, /* after an endbr64 */
	.always_has_frame = true, /* its return address */
	.sp_reg = RSP,
	.fp_reg = RBP,
	.chain = { .link_offset = 16 << 2 | BS_LINK_FP,
		   .ret_at = -8,
		   .fp_at = -16 },
	.finish_site = finish_site,
};

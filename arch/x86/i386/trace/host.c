// SPDX-License-Identifier: MIT
/* i386's part of mktables. It runs on the host. */
#include "../../trace/sites.h"

enum { ESP = 4, EBP = 5 };

const struct arch arch = {
	.nops = nops,
	.nops_size = sizeof(nops),
	.max_site_offset = 4, /* after an endbr32 */
	.always_has_frame = true, /* its return address */
	.sp_reg = ESP,
	.fp_reg = EBP,
	.chain = { .link_offset = 8 << 2 | BS_LINK_FP,
		   .ret_at = -4,
		   .fp_at = -8 },
	.finish_site = finish_site,
};

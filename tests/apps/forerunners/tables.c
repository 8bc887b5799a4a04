// SPDX-License-Identifier: MIT
/* An error that is in no instruction, after a callee had it too. */
#include "cases.h"

static int find_extra(void)
{
	return hardware ? 0 : -ENOSPC;
}

CASE(switch_maybe_itself)
{
	find_extra();
	switch (hardware + 2) {
	case 0:
		return 0;
	case 1:
		return -EIO;
	case 2:
		return -ENOSPC;
	case 3:
		return -EBUSY;
	case 4:
		return -EAGAIN;
	default:
		return -EINVAL;
	}
}

static int find_spare(void)
{
	return hardware ? 0 : -EFAULT;
}

CASE(array_maybe_itself)
{
	static const int errors[] = { -EFAULT, 0, -EIO };

	find_spare();
	return errors[hardware];
}

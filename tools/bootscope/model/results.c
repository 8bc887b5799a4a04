// SPDX-License-Identifier: MIT
#include <fnmatch.h>

#include <tools/bootscope/model/results.h>
#include <tools/bootscope/model/text.h>

/* What an enumeration of results calls its 0. */
#define SUCCESS "@(*ok|*success*|*done|*good|*no?(_)err*|*err*none)"
#define NO_SUCCESS "@(?(*_)@(not_*|n?(ot)ok|unsuccess*)|*ook)"

static s64 signed_result(const struct call *call, u32 type)
{
	return bs_sign_extend(bs_join(type, call->value),
			      BS_TYPE_SIZE(type) ?: 4);
}

int negative_result(const struct boot *boot, const struct call *call)
{
	u32 type = return_type(boot, call->ip);
	s64 number = signed_result(call, type);

	if (call->ending != RETURNED || number >= 0 || number < INT32_MIN ||
	    boot->compares[call->function])
		return 0;
	switch (BS_TYPE_KIND(type)) {
	case BS_KIND_SIGNED:
		return (int)number;
	case BS_KIND_POINTER:
	case BS_KIND_RAW:
		return is_wide(number) ? 0 : (int)number;
	case BS_KIND_UNSIGNED:
		/* Such as OP-TEE's 0xffff0006. */
		return BS_TYPE_SIZE(type) == 4 && is_wide(number) &&
				       users_error_name(boot, call->function,
							(int)number) ?
			       (int)number :
			       0;
	default:
		return 0;
	}
}

int call_error(const struct boot *boot, const struct call *call)
{
	int error = negative_result(boot, call);

	return !is_wide(error) || error_name(boot, call->function, error) ?
		       error :
		       0;
}

static bool says_success(const struct boot *boot, u32 ip, u64 value)
{
	const char *name = value_text(boot, ip, value);

	return !fnmatch(SUCCESS, name, FNM_EXTMATCH | FNM_CASEFOLD) &&
	       fnmatch(NO_SUCCESS, name, FNM_EXTMATCH | FNM_CASEFOLD);
}

int bad_status(const struct boot *boot, const struct call *call)
{
	u32 type = return_type(boot, call->ip);
	u64 value = bs_truncate(call->value, BS_TYPE_SIZE(type) ?: 4);

	return call->ending == RETURNED && BS_TYPE_ENUM(type) && value &&
			       says_success(boot, call->ip, 0) &&
			       !says_success(boot, call->ip, value) ?
		       (int)value :
		       0;
}

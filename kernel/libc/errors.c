// SPDX-License-Identifier: MIT
/* The common errors, by name and in words. */
#include <kernel/errors.h>
#include <kernel/kernel.h>

#define ERROR(name, text)         \
	{                         \
		name, #name, text \
	}

static const struct error {
	int number;
	const char *name, *text;
} errors[] = {
	ERROR(EPERM, "Operation not permitted"),
	ERROR(ENOENT, "No such file or directory"),
	ERROR(EIO, "Input/output error"),
	ERROR(ENXIO, "No such device or address"),
	ERROR(ENOEXEC, "Exec format error"),
	ERROR(EAGAIN, "Resource temporarily unavailable"),
	ERROR(ENOMEM, "Cannot allocate memory"),
	ERROR(EACCES, "Permission denied"),
	ERROR(EFAULT, "Bad address"),
	ERROR(EBUSY, "Device or resource busy"),
	ERROR(EEXIST, "File exists"),
	ERROR(ENODEV, "No such device"),
	ERROR(ENOTDIR, "Not a directory"),
	ERROR(EISDIR, "Is a directory"),
	ERROR(EINVAL, "Invalid argument"),
	ERROR(ENOSPC, "No space left on device"),
	ERROR(ERANGE, "Numerical result out of range"),
	ERROR(ENOSYS, "Function not implemented"),
	ERROR(ETIMEDOUT, "Connection timed out"),
	ERROR(EINTR, "Interrupted system call"),
	ERROR(ENODATA, "No data available"),
	ERROR(EPROTO, "Protocol error"),
	ERROR(EBADMSG, "Bad message"),
	ERROR(EOVERFLOW, "Value too large for defined data type"),
	ERROR(EOPNOTSUPP, "Operation not supported"),
	ERROR(EREMOTEIO, "Remote I/O error"),
	ERROR(EPROBE_DEFER, "Driver requests probe retry"),
};

int errno_named(struct bs_span name)
{
	for (size_t i = 0; i < ARRAY_SIZE(errors); i++)
		if (bs_span_is(name, errors[i].name))
			return errors[i].number;
	return 0;
}

char *strerror(int number)
{
	static char unknown[sizeof("Unknown error -2147483648")];

	for (size_t i = 0; i < ARRAY_SIZE(errors); i++)
		if (errors[i].number == number)
			return (char *)errors[i].text;
	snprintf(unknown, sizeof(unknown),
		 number ? "Unknown error %d" : "Success", number);
	return unknown;
}

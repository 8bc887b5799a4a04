// SPDX-License-Identifier: MIT
/* The time of day, from a clock like the DS1338 on Freescale's I2C controller. */
#include <boot/devicetree.h>
#include <kernel/time.h>

#define I2C_CONTROL 8
#define I2C_STATUS 12
#define I2C_DATA 16

#define ENABLE 0x80
#define MASTER \
	0x20 /* setting it starts a transfer, and clearing it stops one */
#define TRANSMIT 0x10
#define NO_ACKNOWLEDGE 0x08
#define STATUS_BUSY 0x20
#define STATUS_DONE 0x02
#define STATUS_REFUSED 0x01

#define TIMEOUT_NS (10 * NSEC_PER_MSEC)

enum { SECOND, MINUTE, HOUR, WEEKDAY, DAY, MONTH, YEAR, NR_FIELDS };

#define CLOCK_HALTED 0x80
#define HOUR_OF_12 0x40
#define AFTER_NOON 0x20

static bool __init wait_until(unsigned long i2c, u8 bit, bool set)
{
	u64 deadline = bs_counter() + ns_to_ticks(TIMEOUT_NS);
	bool late;

	do {
		late = bs_counter() > deadline;
		if (!!(ioread8(i2c + I2C_STATUS) & bit) == set)
			return true;
	} while (!late);
	return false;
}

static bool __init finish_byte(unsigned long i2c)
{
	bool done = wait_until(i2c, STATUS_DONE, true);

	iowrite8(0, i2c + I2C_STATUS);
	return done;
}

static bool __init send_byte(unsigned long i2c, u8 byte)
{
	iowrite8(byte, i2c + I2C_DATA);
	return wait_until(i2c, STATUS_DONE, true) &&
	       !(ioread8(i2c + I2C_STATUS) & STATUS_REFUSED) &&
	       finish_byte(i2c);
}

/* Ends any transfer, and begins one. */
static bool __init call_device(unsigned long i2c, u8 address, bool to_read)
{
	iowrite8(ENABLE, i2c + I2C_CONTROL);
	if (!wait_until(i2c, STATUS_BUSY, false))
		return false;
	iowrite8(0, i2c + I2C_STATUS);
	iowrite8(ENABLE | MASTER | TRANSMIT, i2c + I2C_CONTROL);
	return send_byte(i2c, address << 1 | to_read);
}

/* Reading a byte has the next one sent, so the end is prepared two ahead. */
static bool __init read_fields(unsigned long i2c, u8 address, u8 *fields)
{
	if (!call_device(i2c, address, false) || !send_byte(i2c, SECOND) ||
	    !call_device(i2c, address, true))
		return false;
	iowrite8(ENABLE | MASTER, i2c + I2C_CONTROL);
	ioread8(i2c + I2C_DATA);
	for (unsigned int i = 0; i < NR_FIELDS; i++) {
		if (!finish_byte(i2c))
			return false;
		if (i == NR_FIELDS - 2)
			iowrite8(ENABLE | MASTER | NO_ACKNOWLEDGE,
				 i2c + I2C_CONTROL);
		if (i == NR_FIELDS - 1)
			iowrite8(ENABLE, i2c + I2C_CONTROL);
		fields[i] = ioread8(i2c + I2C_DATA);
	}
	return true;
}

static __always_inline unsigned int from_bcd(u8 digits)
{
	return digits / 16 * 10 + digits % 16;
}

static unsigned int __init read_hour(u8 field)
{
	if (!(field & HOUR_OF_12))
		return from_bcd(field);
	return from_bcd(field & 0x1f) % 12 + (field & AFTER_NOON ? 12 : 0);
}

static int __init i2c_rtc_init(void)
{
	int node = dt_find_compatible("pericom,pt7c4338 dallas,ds1338");
	int bus = fdt_parent(&dt, node);
	struct device device = { .irq = NO_IRQ };
	u8 fields[NR_FIELDS];
	u64 i2c, size;
	bool answered;

	if (!fdt_lists(&dt, bus, "compatible", "fsl-i2c") ||
	    !dt_address(bus, 0, &i2c, &size) || !arch_map_device(&i2c, size))
		return -ENODEV;
	device.name = fdt_name(&dt, node);
	answered = read_fields(i2c, fdt_number(&dt, node, "reg", 0), fields);
	iowrite8(ENABLE, i2c + I2C_CONTROL);
	if (!answered || fields[SECOND] & CLOCK_HALTED) {
		dev_warn(&device, "it %s\n",
			 answered ? "has stopped" : "does not answer");
		return -EIO;
	}
	/* It keeps no century. */
	return rtc_report_date(
		&device,
		&(struct date){
			2000 + from_bcd(fields[YEAR]), from_bcd(fields[MONTH]),
			from_bcd(fields[DAY]), read_hour(fields[HOUR]),
			from_bcd(fields[MINUTE]), from_bcd(fields[SECOND]) });
}
arch_initcall(i2c_rtc_init);

# SPDX-License-Identifier: MIT
# "source" this in gdb, with the kernel's ELF loaded and the target stopped.

define save-trace-range
	dump binary memory $arg0.part $arg1 $arg2
	eval "shell dd status=none conv=notrunc oflag=seek_bytes bs=64K seek=%lu if=$arg0.part of=$arg0", (unsigned long)$arg1 - $trace_base
end

define save-trace
	shell rm -f $arg0
	# On LoongArch and Book E, QEMU reads by a virtual address only what the TLB holds.
	if !$_isvoid($badv) || (!$_isvoid($xer) && sizeof(long) == 4)
		maintenance packet Qqemu.PhyMemMode:1
	end
	set $trace_base = (unsigned long)&bs_image_start >> 30 << 30
	save-trace-range $arg0 &bs_image_start &bss_end
	save-trace-range $arg0 &persistent_start &persistent_end
	set $trace_cpu = (struct bs_cpu *)&cpus[0]
	while $trace_cpu
		set $trace_ring = &$trace_cpu->ring
		set $trace_end = $trace_ring->pages + ($trace_ring->next_seq < $trace_ring->nr_pages ? $trace_ring->next_seq + 1 : $trace_ring->nr_pages)
		if $trace_ring->pages
			save-trace-range $arg0 $trace_ring->pages $trace_end
		end
		set $trace_end = $trace_cpu->thread->last + 1
		save-trace-range $arg0 $trace_cpu->thread $trace_end
		set $trace_cpu = $trace_cpu->next
	end
	shell rm -f $arg0.part
end

document save-trace
save-trace FILE: writes the memory that "bootscope last FILE" needs, and no more.
end

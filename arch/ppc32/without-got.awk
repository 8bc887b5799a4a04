# SPDX-License-Identifier: MIT
# GCC's position-independent code for 32-bit PowerPC loads each address from a GOT, which
# firmware would have to fix up and point r30 at. This makes each such load count from
# the pc instead, which it keeps in r12. gcc.mk has the flags that this relies on.

function is_call(text)
{
	return text ~ /^\t(bl |bctrl)/
}

# Whether the code from line i on, or its unwind rule, needs what is in LR.
function needs_lr(i,    text, target)
{
	text = line[i]
	if (text ~ /mflr|^\t(trap|\.size|\.cfi_offset 65,)/)
		return 1
	if (is_call(text) || text ~ /^\t(mtlr|b _restgpr)/)
		return 0
	if (text !~ /^\tb/)
		return live[i + 1]
	target = text
	sub(/.*[ ,]/, "", target)
	return !(target in label) || live[label[target]] || (text !~ /^\tb / && live[i + 1])
}

function find_where_lr_is_live(    i, changed)
{
	do {
		changed = 0
		for (i = NR; i; i--)
			if (!live[i] && needs_lr(i))
				changed = live[i] = 1
	} while (changed)
}

# Only a branch can tell the pc. The register that is about to be set keeps LR meanwhile.
function load_pc(i, register)
{
	if (live[i])
		print "\tmflr " register
	print "\tbcl 20,31,0f\n0:\tmflr 12"
	if (live[i])
		print "\tmtlr " register
	has_pc = 1
}

# The number of the next line that is more than debug information.
function next_code(i)
{
	while (line[++i] ~ /^(\t\.loc |\.L[A-Z]+[0-9]+:)/)
		continue
	return i
}

function load_address(i,    part, register, base, offset, user)
{
	split(line[i], part, /[ ,@]/)
	register = part[2]
	offset = part[3] "-0b"
	if (!has_pc)
		load_pc(i, register)
	# Nothing can be added to r0.
	base = register == "%r0" ? 12 : register
	has_pc = register != "%r0"
	print "\taddis " base ",12," offset "@ha"
	user = next_code(i)
	if (line[user] == "\tlwz " register ",0(" register ")")
		line[user] = "\tlwz " register "," offset "@l(" register ")"
	else
		print "\taddi " register "," base "," offset "@l"
}

{
	if (/^\tbl? /)
		sub(/@(local|plt)$/, "")
	# The e500v1 and v2 lack lwsync, which is only a weaker sync.
	sub(/^\tlwsync$/, "\tsync")
	line[NR] = $0
	if (/^\.L[0-9]+:$/)
		label[substr($0, 1, length($0) - 1)] = NR
}

END {
	find_where_lr_is_live()
	for (i = 1; i <= NR; i++) {
		if (line[i] ~ /^\tlwz %r[0-9]+,[^@]+@got\(%r30\)$/) {
			load_address(i)
			continue
		}
		if (line[i] ~ /^\t[a-z].*(%r12|%r30|@got|@plt)/) {
			print "cannot do without a GOT, because of:" line[i] >"/dev/stderr"
			exit 1
		}
		if (is_call(line[i]) || line[i] ~ /^(\.L[0-9]+:|#APP|\t\.cfi_startproc|\t\.section|\t\.type)/)
			has_pc = 0
		print line[i]
	}
}

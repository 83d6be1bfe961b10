#!/bin/sh
# Runs Node for the hooks, the MCP server and the plugin's `forkline`. The link leads to a Node that is known to work,
# and the stamp has that file's time, so that a replaced file is noticed. The usual case starts no other program.
forkline_link={link}
forkline_stamp={stamp}
if [ -x "$forkline_link" ] && [ -e "$forkline_stamp" ] &&
	! [ "$forkline_link" -nt "$forkline_stamp" ] && ! [ "$forkline_link" -ot "$forkline_stamp" ]; then
	exec "$forkline_link" "$@"
fi

# Prints the file behind a Node or a version manager's shim, if that Node is new enough.
check() {
	case $1 in /*) ;; *) return 1 ;; esac
	[ -f "$1" ] && ! [ "$1" -ef "$0" ] || return 1
	file=$(NODE_OPTIONS= "$1" -p 'parseInt(process.versions.node) >= 20 ? process.execPath : ""' </dev/null 2>/dev/null)
	[ -f "$file" ] && printf '%s\n' "$file"
}

search() {
	check "$forkline_link" && return
	rest=$PATH:
	while [ -n "$rest" ]; do
		check "${rest%%:*}/node" && return
		rest=${rest#*:}
	done
	for other in {others}; do
		check "$other" && return
	done
}

forkline_node=$(search)
if [ -z "$forkline_node" ]; then
	echo 'forkline: the Node that it ran on is gone, and PATH has no Node 20 or later; install one, then run `forkline doctor --repair`' >&2
	exit 1
fi

# Where the store cannot be written, the next call searches again.
{
	ln -s "$forkline_node" "$forkline_link.$$" && mv -f "$forkline_link.$$" "$forkline_link" &&
		touch -r "$forkline_node" "$forkline_stamp"
} 2>/dev/null
exec "$forkline_node" "$@"

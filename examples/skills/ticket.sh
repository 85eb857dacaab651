#!/bin/sh
# Stores the form on stdin as tickets/N.json, beside this file, and prints what was stored.
set -eu

mkdir -p tickets
draft=$(mktemp tickets/.draft.XXXXXX)
trap 'rm -f "$draft"' EXIT
cat >"$draft"

# ln fails if the name is taken, so two calls at once never get the same number.
number=1
until ln "$draft" "tickets/$number.json" 2>/dev/null; do
	if [ ! -e "tickets/$number.json" ]; then
		echo "cannot write tickets/$number.json" >&2
		exit 1
	fi
	number=$((number + 1))
done

printf '{"number": %d, "stored": %s}\n' "$number" "$(cat "tickets/$number.json")"

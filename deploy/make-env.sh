#!/bin/sh
# Writes a random password for each Redis user to .env beside this script, or to the file named.
set -eu

file=${1:-$(dirname "$0")/.env}
if [ -e "$file" ]; then
    echo "$file exists already; it is kept." >&2
    exit 1
fi

umask 077
for user in ADMIN WORKER CLIENT GATEWAY CHAT FEED; do
    echo "${user}_PASSWORD=$(od -A n -N 24 -t x1 /dev/urandom | tr -d ' \n')"
done > "$file"
echo "Wrote $file. Keep it private."

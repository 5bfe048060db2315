#!/bin/sh
# Writes a random password for each Redis user, and for PostgreSQL, to .env beside this script or
# to the file named. A file that is there keeps its passwords, and gets any that it lacks.
set -eu

file=${1:-$(dirname "$0")/.env}
umask 077
touch "$file"
# An editor may have left the last line open.
[ -z "$(tail -c 1 "$file")" ] || echo >> "$file"
for user in ADMIN WORKER CLIENT GATEWAY CHAT FEED HISTORY POSTGRES; do
    grep -Eq "^ *(export +)?${user}_PASSWORD *=" "$file" ||
        echo "${user}_PASSWORD=$(od -A n -N 24 -t x1 /dev/urandom | tr -d ' \n')" >> "$file"
done
echo "$file has all passwords. Keep it private."

#!/bin/sh
# Starts Redis with redis.conf and the users of users.acl. Each gets its password from the
# environment (WORKER_PASSWORD and so on); one that has none cannot log in.
# Further arguments go to Redis. REDIS_SERVER names another program, such as valkey-server.
set -eu

here=$(cd "$(dirname "$0")" && pwd)
umask 077
users=$(mktemp)

while read -r _ name rules; do
    variable=$(printf %s "$name" | tr -c '[:alnum:]' _ | tr '[:lower:]' '[:upper:]')_PASSWORD
    if password=$(printenv "$variable") && [ -n "$password" ]; then
        rules="$rules #$(printf %s "$password" | sha256sum | cut -d ' ' -f 1)"
    fi
    printf 'user %s %s\n' "$name" "$rules"
done < "$here/users.acl" > "$users"

exec "${REDIS_SERVER:-redis-server}" "$here/redis.conf" --aclfile "$users" "$@"

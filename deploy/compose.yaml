# ./make-env.sh once, then: docker compose up --detach --build
# docs/operations.md has the rest.
name: turnlog

x-turnlog: &turnlog
  image: turnlog:local
  pull_policy: never
  restart: unless-stopped
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging: &logging
    driver: local
  depends_on:
    redis: {condition: service_healthy}
    key: {condition: service_completed_successfully}

# The image's own health check asks /readyz on port 9100. Prometheus can reach that port from
# this network; it is not published.
x-settings: &settings
  TURNLOG_PARTITIONS: ${TURNLOG_PARTITIONS:-}
  TURNLOG_MAX_BACKLOG: ${TURNLOG_MAX_BACKLOG:-}
  TURNLOG_FEED_LENGTH: ${TURNLOG_FEED_LENGTH:-}
  TURNLOG_LEASE_MS: ${TURNLOG_LEASE_MS:-}
  TURNLOG_LOG_LEVEL: ${TURNLOG_LOG_LEVEL:-}
  TURNLOG_PUBLIC_URL: ${TURNLOG_PUBLIC_URL:-}
  TURNLOG_HEALTH_HOST: 0.0.0.0

# For those that read or write results and ratings.
x-database: &database
  TURNLOG_DATABASE_URL: ${TURNLOG_DATABASE_URL:-postgresql://turnlog:${POSTGRES_PASSWORD:-}@postgres/turnlog}

x-worker: &worker
  <<: *turnlog
  environment:
    <<: *settings
    TURNLOG_REDIS_URL: redis://worker:${WORKER_PASSWORD}@redis:6379
    # This user may not read the configuration, and redis.conf is known to be safe.
    TURNLOG_SKIP_REDIS_CHECK: "1"
    TURNLOG_MAX_OPEN_MATCHES: ${TURNLOG_MAX_OPEN_MATCHES:-}
    TURNLOG_MAX_OPEN_BYTES: ${TURNLOG_MAX_OPEN_BYTES:-}
    TURNLOG_MAX_DAILY_BYTES: ${TURNLOG_MAX_DAILY_BYTES:-}
    TURNLOG_MAX_WAITING_READS: ${TURNLOG_MAX_WAITING_READS:-}
    TURNLOG_MEMORY_PERCENT: ${TURNLOG_MEMORY_PERCENT:-}
  volumes: ["keys:/keys:ro"]

services:
  redis:
    image: redis:8-alpine
    restart: unless-stopped
    user: redis
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    logging: *logging
    entrypoint: [sh, /etc/turnlog/start-redis.sh]
    command: [--bind, 0.0.0.0, --dir, /data, --maxmemory, "${REDIS_MAXMEMORY:-1gb}"]
    environment:
      ADMIN_PASSWORD: ${ADMIN_PASSWORD:?run ./make-env.sh first}
      WORKER_PASSWORD: ${WORKER_PASSWORD:?run ./make-env.sh first}
      CLIENT_PASSWORD: ${CLIENT_PASSWORD:?run ./make-env.sh first}
      GATEWAY_PASSWORD: ${GATEWAY_PASSWORD:?run ./make-env.sh first}
      CHAT_PASSWORD: ${CHAT_PASSWORD:-}
      FEED_PASSWORD: ${FEED_PASSWORD:-}
      HISTORY_PASSWORD: ${HISTORY_PASSWORD:-}
      # It may delete logs, so it can log in only while archiving is on.
      HISTORY_ARCHIVING_PASSWORD: ${TURNLOG_ARCHIVE_AFTER:+${HISTORY_PASSWORD:-}}
    ports: ["127.0.0.1:${REDIS_PORT:-6379}:6379"]
    volumes:
      - redis:/data
      - ./redis.conf:/etc/turnlog/redis.conf:ro
      - ./users.acl:/etc/turnlog/users.acl:ro
      - ./start-redis.sh:/etc/turnlog/start-redis.sh:ro
    healthcheck:
      test: [CMD-SHELL, "redis-cli --user health --pass none --no-auth-warning ping | grep -q PONG"]
      interval: 5s
      start_period: 5m

  # Nothing waits for it: play goes on while it is down.
  postgres:
    image: postgres:17-alpine
    restart: unless-stopped
    user: postgres
    read_only: true
    tmpfs: [/tmp, /var/run/postgresql]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    logging: *logging
    environment:
      POSTGRES_USER: turnlog
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --quiet, --username, turnlog]
      interval: 15s

  # Makes the signing key if there is none. With --build, it builds the image that all run.
  key:
    image: turnlog:local
    build:
      context: ..
      dockerfile: deploy/Dockerfile
      args:
        EXTRAS: ${TURNLOG_EXTRAS:-}
    pull_policy: never
    network_mode: none
    entrypoint: [sh, -c, 'test -e "$$TURNLOG_KEY_FILE" || turnlog key new']
    volumes: ["keys:/keys"]
    healthcheck: {disable: true}

  lost-cities:
    <<: *worker
    command: [worker, lost_cities]

  carcassonne:
    <<: *worker
    command: [worker, carcassonne]

  thebes:
    <<: *worker
    command: [worker, thebes]

  tournaments:
    <<: *worker
    command: [worker, tournaments]

  bots:
    <<: *turnlog
    command: [bots]
    environment:
      <<: *settings
      TURNLOG_REDIS_URL: redis://client:${CLIENT_PASSWORD}@redis:6379

  history:
    <<: *turnlog
    command: [history, run]
    environment:
      <<: [*settings, *database]
      TURNLOG_REDIS_URL: redis://history${TURNLOG_ARCHIVE_AFTER:+_archiving}:${HISTORY_PASSWORD:-}@redis:6379
      TURNLOG_ARCHIVE_AFTER: ${TURNLOG_ARCHIVE_AFTER:-}
    volumes: ["files:/data"]

  gateway:
    <<: *turnlog
    command: [gateway, --host, 0.0.0.0, --http-port, "8000"]
    environment:
      <<: [*settings, *database]
      TURNLOG_REDIS_URL: redis://gateway:${GATEWAY_PASSWORD}@redis:6379
      FORWARDED_ALLOW_IPS: ${FORWARDED_ALLOW_IPS:-127.0.0.1}
      TURNLOG_SIGN_UP: ${TURNLOG_SIGN_UP:-}
      TURNLOG_ALLOW_ORIGIN: ${TURNLOG_ALLOW_ORIGIN:-}
      TURNLOG_GATEWAY_SIGN_UPS: ${TURNLOG_GATEWAY_SIGN_UPS:-}
      TURNLOG_GATEWAY_GUESSES: ${TURNLOG_GATEWAY_GUESSES:-}
      TURNLOG_GATEWAY_RATE: ${TURNLOG_GATEWAY_RATE:-}
      TURNLOG_GATEWAY_BURST: ${TURNLOG_GATEWAY_BURST:-}
      TURNLOG_GATEWAY_STREAMS: ${TURNLOG_GATEWAY_STREAMS:-}
      TURNLOG_GATEWAY_CALLER_STREAMS: ${TURNLOG_GATEWAY_CALLER_STREAMS:-}
      TURNLOG_GATEWAY_READ_SECONDS: ${TURNLOG_GATEWAY_READ_SECONDS:-}
      TURNLOG_GATEWAY_REPLY_SECONDS: ${TURNLOG_GATEWAY_REPLY_SECONDS:-}
    ports: ["127.0.0.1:${HTTP_PORT:-8000}:8000"]

  discord:
    <<: *turnlog
    profiles: [discord]
    command: [chat, discord]
    environment:
      <<: [*settings, *database]
      TURNLOG_REDIS_URL: redis://chat:${CHAT_PASSWORD:-}@redis:6379
      TURNLOG_DISCORD_TOKEN: ${TURNLOG_DISCORD_TOKEN:-}

  telegram:
    <<: *turnlog
    profiles: [telegram]
    command: [chat, telegram]
    environment:
      <<: [*settings, *database]
      TURNLOG_REDIS_URL: redis://chat:${CHAT_PASSWORD:-}@redis:6379
      TURNLOG_TELEGRAM_TOKEN: ${TURNLOG_TELEGRAM_TOKEN:-}

  # The command line: docker compose run --rm admin status
  admin:
    <<: *turnlog
    profiles: [admin]
    restart: "no"
    environment:
      <<: [*settings, *database]
      TURNLOG_REDIS_URL: redis://admin:${ADMIN_PASSWORD}@redis:6379
    volumes: ["keys:/keys", "files:/data"]
    healthcheck: {disable: true}

volumes:
  redis:
  postgres:
  keys:
  files:

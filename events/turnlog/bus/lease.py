"""What all holders of a partition's lease agree on: workers, and a restore."""

from turnlog.bus.connection import Script

RELEASE = Script("""#!lua flags=allow-oom
if redis.pcall('GET', KEYS[1]) == ARGV[1] then redis.call('DEL', KEYS[1]) end
""")

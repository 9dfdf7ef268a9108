"""Work on many cores or machines.

- `executors` opens local workers (`processes`, `worker`, `messages`) or those of a Dask scheduler (`cluster`).
- `shards` maps a function over shards on either, in order; `waiting` lets Ctrl-C through.
- `cache` keeps finished stages on disk (`products`), and `side_by_side` runs those that do not wait on each other.
- `source_code` tells the cache when code has changed, and a cluster when a worker's differs.
"""

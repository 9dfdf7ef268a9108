"""The first public home of `open_executor`, from which programs still import it."""

from xlgen.parallel.executors import open_executor as open_executor

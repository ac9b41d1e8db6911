"""Running one slow step in a thread, while the caller does the steps before and after it."""

from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


def one_ahead(
    function: Callable[[Item], Result], items: Iterable[Item]
) -> Generator[tuple[Item, Result], None, None]:
    """Yield each item with its result, while a thread works out the next item's.

    The items are read in the caller's thread, and an error in that is raised after the results
    that came before it. Closing the generator waits for the call that is running, and no other.
    """
    rest, pool = iter(items), ThreadPoolExecutor(1, "tfate-model")
    pending: deque[tuple[Item, Future[Result]]] = deque()

    def oldest() -> tuple[Item, Result]:
        item, future = pending.popleft()
        return item, future.result()

    try:
        while True:
            try:
                item = next(rest)
            except Exception as error:
                if pending:
                    yield oldest()
                if isinstance(error, StopIteration):
                    return
                raise
            pending.append((item, pool.submit(function, item)))
            if len(pending) > 1:
                yield oldest()
    finally:
        pool.shutdown(cancel_futures=True)

"""Makes a request to stop unwind the command, so that no temporary copy of a private site stays behind."""

import _thread
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]
_RETRY_SECONDS = 0.02


@contextmanager
def stopping_on_signals() -> Iterator[None]:
    for number in _SIGNALS:
        # Under nohup the signal is ignored, and stays so.
        if signal.getsignal(number) is signal.SIG_DFL:
            signal.signal(number, signal.default_int_handler)
    handled = [number for number in _SIGNALS if signal.getsignal(number) is signal.default_int_handler]
    report = sys.unraisablehook

    def interrupt_again(dropped: "sys.UnraisableHookArgs") -> None:
        """Python drops an exception that is raised in a finalizer, as during a garbage collection."""
        if dropped.exc_type is KeyboardInterrupt and handled:
            # Later, as it would be dropped here too.
            timer = threading.Timer(_RETRY_SECONDS, _send_to_main_thread, handled[:1])
            timer.daemon = True
            timer.start()
        else:
            report(dropped)

    sys.unraisablehook = interrupt_again
    try:
        yield
    finally:
        sys.unraisablehook = report


def _send_to_main_thread(number: signal.Signals) -> None:
    if sys.platform == "win32":
        _thread.interrupt_main(number)
    else:
        # A real signal ends a wait, and is held back while workers start or stop.
        signal.pthread_kill(threading.main_thread().ident or 0, number)

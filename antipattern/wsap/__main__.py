"""The entry point: what must be settled before anything is loaded."""

import gc
import sys

_INTERRUPTED = 130


def main() -> None:
    # A scan makes many small objects and few cycles. At the usual pace, looking for those takes a third of it.
    gc.set_threshold(200_000)
    try:
        from wsap.cli import run

        run()
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)
    finally:
        # The process is about to end, so it need not collect anything.
        gc.freeze()


if __name__ == "__main__":
    main()

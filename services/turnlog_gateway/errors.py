"""What a caller is told of an exception."""

from turnlog.protocol import Error, Refusal, Unavailable, Unreadable, log_bug


def error_of(failure: Exception) -> Error:
    if isinstance(failure, Refusal):
        return Error(failure.code, failure.message)
    if isinstance(failure, Unavailable):
        # Its own text names Redis's address, which is not the public's business.
        return Error("unavailable", "The bus is down or full, so nothing was done. Try again soon.")
    if isinstance(failure, Unreadable):
        return Error("damaged", str(failure))
    log_bug("gateway", failure)
    return Error("internal", "The gateway failed on this request; its log says where.")

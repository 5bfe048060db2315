"""The HTTP adapter: all that knows Litestar, ASGI or a status code."""

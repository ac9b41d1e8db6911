"""The ASGI application."""

import asyncio
import contextlib
import re
import socket
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import uvicorn
from google.protobuf.json_format import MessageToDict
from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Route

from exporters.dev.messages import Refusal, predict
from exporters.dev.servable import Servable

MAX_BODY = 4 * 2**20
MAX_WAITING = 128
_WORKERS = 2
_POLL_SECONDS = 1.0
_ROUTE = re.compile(
    r"(?i)/v1/models(?:/(?P<name>[^/:]+))?(?:/versions/(?P<version>[0-9]{1,18}))?"
    r"(?P<action>:predict|/metadata)?"
)
_PAGE_POLICY = (
    "default-src 'none'; connect-src 'self'; style-src 'unsafe-inline'; script-src 'unsafe-inline'"
)


class _Routes:
    def __init__(self, servable: Servable, page: str) -> None:
        self._servable, self._page, self._waiting = servable, page, 0
        self._workers = ThreadPoolExecutor(_WORKERS)

    async def home(self, _: Request) -> Response:
        return HTMLResponse(self._page, headers={"Content-Security-Policy": _PAGE_POLICY})

    async def api(self, request: Request) -> Response:
        try:
            return await self._answer(request)
        except Refusal as refusal:
            # An error may quote a request, which need not be valid text.
            message = str(refusal).encode(errors="replace").decode()
            return JSONResponse({"error": message}, refusal.status)

    async def _answer(self, request: Request) -> Response:
        path = request.scope["path"]
        match = _ROUTE.fullmatch(path)
        action = (match["action"] or "").lower() if match else ""
        if not match or request.method != ("POST" if action == ":predict" else "GET"):
            raise Refusal(400, f"Malformed request: {request.method} {path}")
        if not match["name"]:
            raise Refusal(400, "Missing model name in request.")
        asked = match["name"], int(match["version"]) if match["version"] else None
        if not action:
            return JSONResponse(self._servable.status(*asked))
        number, session = self._servable.get(*asked)
        if action == "/metadata":
            spec = {"name": asked[0], "signature_name": "", "version": str(number)}
            signatures = {name: _described(each) for name, each in session.signatures.items()}
            metadata = {"signature_def": {"signature_def": signatures}}
            return JSONResponse({"model_spec": spec, "metadata": metadata})
        if self._waiting >= MAX_WAITING:
            raise Refusal(503, "The queue to which this request was submitted is full")
        self._waiting += 1
        try:
            body, loop = await _body(request), asyncio.get_running_loop()
            answer = await loop.run_in_executor(self._workers, predict, session, body)
        finally:
            self._waiting -= 1
        return Response(answer, media_type="application/json")


async def _body(request: Request) -> bytes:
    body = bytearray()
    try:
        async for part in request.stream():
            body += part
            if len(body) > MAX_BODY:
                raise Refusal(413, f"The body is over {MAX_BODY:,} bytes. Send fewer texts.")
    except ClientDisconnect as error:
        raise Refusal(400, "The body was cut short.") from error
    return bytes(body)


def _described(signature: Any) -> dict[str, Any]:
    return MessageToDict(
        signature, always_print_fields_with_no_presence=True, preserving_proto_field_name=True
    )


def build_server(servable: Servable, page: str) -> uvicorn.Server:
    """Return a server for a loaded model, with the HTML `page` at its root."""

    async def follow() -> None:
        while True:
            await asyncio.sleep(_POLL_SECONDS)
            await asyncio.to_thread(servable.poll)

    @contextlib.asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        task = asyncio.create_task(follow())
        yield
        task.cancel()

    routes, methods = _Routes(servable, page), ["GET", "POST", "PUT", "PATCH", "DELETE"]
    app = Starlette(
        routes=[Route("/", routes.home), Route("/v1/{rest:path}", routes.api, methods=methods)],
        lifespan=lifespan,
    )
    return uvicorn.Server(uvicorn.Config(app, log_level="warning"))


def listen(host: str, port: int) -> socket.socket:
    """Return a listening socket, so that a port in use is found before the model loads."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    listener = socket.create_server((host, port), family=family, backlog=1024)
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener

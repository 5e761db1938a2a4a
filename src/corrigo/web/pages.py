"""The routes that a browser calls. They are no part of the API."""

from typing import Annotated, Literal

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import HTMLResponse

from corrigo.core.errors import StoreError
from corrigo.core.waiting import call
from corrigo.render.html import page
from corrigo.service import uploads
from corrigo.service.access import COOKIE
from corrigo.service.fields import Name
from corrigo.web import screens
from corrigo.web.answers import NotReady, attachment, json_response
from corrigo.web.api import OwnIntake, while_wanted

_WAITING, _RECENT = 500, 25

router = APIRouter(include_in_schema=False)


@router.get("/")
async def queue(intake: OwnIntake, offset: Annotated[int, Query(ge=0, le=10**12)] = 0) -> Response:
    waiting = await intake.entries(status="waiting", limit=_WAITING + 1)
    recent = await intake.entries(status=None, limit=_RECENT + 1, offset=offset)
    older = offset + _RECENT if len(recent) > _RECENT else None
    stores = not intake.service.settings.no_store
    return HTMLResponse(screens.queue(waiting[:_WAITING], len(waiting) > _WAITING, recent[:_RECENT], older, stores))


@router.get("/new")
async def new(intake: OwnIntake) -> Response:
    settings = intake.service.settings
    return HTMLResponse(screens.form(settings.quality, can_wait=not settings.no_store))


@router.get("/runs/{id}")
async def run(id: str, intake: OwnIntake) -> Response:
    state = await intake.state(id)
    try:
        others = [entry.id for entry in await intake.entries(status="waiting", limit=2) if entry.id != state.id]
    except StoreError:
        others = []
    return HTMLResponse(await call(screens.run, state, next(iter(others), None)))


@router.get("/runs/{id}/page")
async def saved_page(id: str, intake: OwnIntake) -> Response:
    state = await intake.state(id)
    if not state.run:
        raise NotReady(f"Run {state.id} has not ended. Wait for it, or resume it.")
    return attachment(await call(page, [state.run]), state.run.name, "text/html", ".review.html")


@router.post("/upload/{role}")
async def upload(role: Literal["document", "source"], name: Name, request: Request, intake: OwnIntake) -> Response:
    read, data = uploads.as_document if role == "document" else uploads.as_source, await request.body()
    return await while_wanted(request, intake.queued(lambda: call(read, data, name)))


@router.post("/session")
async def session(request: Request) -> Response:
    """Whoever gets here has shown the token."""
    response = json_response({})
    response.set_cookie(COOKIE, request.app.state.access.session, httponly=True, secure=request.url.scheme == "https")
    return response

"""The light HTML pages, and the cookies that they set."""

from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from knobnet_shared.formatting import counted, format_achieved, format_loss, format_number

COOKIE_DAYS = 30
templates = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    auto_reload=False,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
templates.filters.update(achieved=format_achieved, counted=counted, loss=format_loss, number=format_number)


def base_of(request: Request) -> str:
    """The sub-path, such as "/knobnet"; empty without a reverse proxy."""
    return str(request.app.state.base)


def page(request: Request, template: str, status: int = 200, **values: Any) -> Response:
    base, files = base_of(request), request.app.state.files
    html = templates.get_template(template).render(base=base, web=base + files.path, icon=files.icon, **values)
    return HTMLResponse(html, status)


def notice(request: Request, status: int, title: str, text: str) -> Response:
    """A page with one thing to say. With status 503 it tries again by itself."""
    return page(request, "notice.html", status, title=title, text=text, retry=status == 503)


def redirect(request: Request, path: str) -> Response:
    return RedirectResponse(base_of(request) + path, 303)


def remember(
    request: Request, response: Response, name: str, value: str, path: str = "/", days: int = COOKIE_DAYS
) -> Response:
    response.set_cookie(
        name,
        value,
        max_age=days * 24 * 3600,
        path=base_of(request) + path,
        secure=request.url.scheme == "https",
        httponly=True,
        samesite="lax",
    )
    return response

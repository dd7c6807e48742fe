"""The real gateway with small limits, around a site of a few lines."""

import hashlib
import itertools

from django.conf import settings
from django.http import JsonResponse, StreamingHttpResponse

from memorial.server.gateway import Gateway

settings.configure()
downloads = []


def download(fails):
    downloads.append(None)
    try:
        for number in itertools.count():
            if fails and number == 3:
                raise LookupError
            yield bytes(100_000)
    finally:
        downloads.pop()


def site(environ, start_response):
    if environ["PATH_INFO"] in ("/endless", "/failing"):
        response = StreamingHttpResponse(download(environ["PATH_INFO"] == "/failing"))
    else:
        body = environ["wsgi.input"].read(int(environ.get("CONTENT_LENGTH", 0)))
        texts = {key: value for key, value in environ.items() if isinstance(value, str)}
        response = JsonResponse(texts | {"downloads": len(downloads), "body": hashlib.sha256(body).hexdigest()})
    start_response("200 OK", list(response.items()))
    return response


application = Gateway(site, {"all": 4}, lambda _method, _path: "all")
application.patience, application.largest_request, application.room_for_uploads = 1.5, 1_000_000, 1_200_000

"""The proxy configuration in deploy/, run as it stands in front of the real server."""

import re
import ssl

import pytest
import yaml

from tests.databases import SERVER

from .neighbours import caddy, free_ports
from .program import ROOT, eventually
from .visitor import Visitor


@pytest.mark.skipif(bool(SERVER), reason="the proxy is the same on either database")
@pytest.mark.usefixtures("ready_made")
def test_the_site_works_over_https_behind_the_proxy_and_no_log_holds_a_name(on_sqlite, tmp_path):
    https, http = free_ports(2)
    on_sqlite.variables = {"MEMORIAL_URL": f"https://localhost:{https}"}
    link = re.search(r"/admin/setup/\S+", on_sqlite.run("let_in").stdout)[0]
    server = on_sqlite.serve()
    with caddy(tmp_path / "caddy", https, http, server.port) as authority:
        visitor = Visitor(https, ssl.create_default_context(cafile=authority))
        assert visitor.get("/healthz").status == 200
        assert Visitor(http).get("/people/", Host="localhost").headers["Location"].startswith("https://localhost")
        assert "max-age" in visitor.get("/search/?q=Valderrey").headers["Strict-Transport-Security"]
        visitor.set_up(link)
        assert visitor.cookies["sessionid"]["secure"]
        assert visitor.get("/admin/").status == 200
        assert server.stop() == 0
        assert visitor.get(f"{link}?q=Valderrey", Referer="/search/?q=Valderrey").status == 502
        assert eventually(lambda: "502" in (tmp_path / "caddy/log").read_text().partition("http.log.error")[2])
    logs = (tmp_path / "caddy/log").read_text() + server.log
    assert [each for each in ("Valderrey", "/admin/setup/") if each in logs] == []


def test_the_compose_file_gives_the_proxy_an_ipv6_address_so_that_it_hears_each_visitors_own():
    compose = yaml.safe_load((ROOT / "deploy/compose.yaml").read_text())

    assert compose["networks"]["default"]["enable_ipv6"] is True
    assert [name for name, service in compose["services"].items() if "networks" in service] == []
    # One proxy is trusted, so nobody may reach the archive around it.
    assert compose["services"]["memorial"]["environment"]["MEMORIAL_PROXIES"] == "1"
    assert "ports" not in compose["services"]["memorial"]

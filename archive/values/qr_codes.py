"""Draw an address as a QR code."""

import re

import zxingcpp

_DARK = re.compile(b"\x00+")


def qr_code(address: str) -> str:
    """An SVG that fills whatever holds it. The library's own has a fixed size, and is twice as long."""
    image = zxingcpp.create_barcode(address, zxingcpp.BarcodeFormat.QRCode, ec_level="L").to_image()
    size, strokes = image.shape[0], []
    # The margin is light, so no run goes on into the next row.
    for run in _DARK.finditer(bytes(image)):  # type: ignore[call-overload]
        start, end = run.span()
        strokes.append(f"M{start % size} {start // size}h{end - start}")
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 -.5 {size} {size}" shape-rendering="crispEdges">'
        f'<path fill="#fff" d="M0-.5h{size}v{size}H0z"/><path stroke="#000" d="{"".join(strokes)}"/></svg>'
    )

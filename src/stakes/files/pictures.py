"""A picture as someone brings it, made into one that a table keeps."""

from hashlib import sha256
from io import BytesIO

from stakes.core.refusal import Malformed, TooLarge

FILE_BYTES = 10_000_000
MOST_PIXELS = 50_000_000
LONGEST_SIDE = 1_600
MEDIA_TYPE = "image/webp"
_FORMATS = ("JPEG", "PNG", "GIF", "WEBP", "BMP", "TIFF")


def id_of(picture: bytes) -> str:
    return sha256(picture).hexdigest()[:32]


def prepared(data: bytes, name: str) -> bytes:
    """Upright, shrunk, and with nothing but its pixels: not where or when it was taken."""
    from PIL import Image, ImageOps

    too_large = TooLarge(f"{name} is over 50 megapixels. Make it smaller first.")
    try:
        with Image.open(BytesIO(data), formats=_FORMATS) as image:
            if image.width * image.height > MOST_PIXELS:
                raise too_large
            image.draft("RGB", (LONGEST_SIDE, LONGEST_SIDE))
            # Converting would clip a 16-bit grey to white.
            narrow = image.point(lambda grey: grey / 256) if image.mode == "I;16" else image
            pixels = narrow.convert("RGBA" if image.has_transparency_data else "RGB")
        pixels.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
        ImageOps.exif_transpose(pixels, in_place=True)
    except Image.DecompressionBombError as error:
        raise too_large from error
    except TooLarge:
        raise
    except Exception as error:  # a damaged file can make a decoder fail in any way
        detail = f"{name} is damaged, or is no picture. Use JPEG, PNG, GIF, WebP, BMP or TIFF."
        raise Malformed(detail, "not_a_picture") from error
    pixels.info.clear()
    pixels.save(kept := BytesIO(), "WEBP", quality=82)
    return kept.getvalue()


def is_whole(picture: str, data: bytes) -> bool:
    """Whether the data is what that id was made from, or is the blank that a repair leaves."""
    return not data or id_of(data) == picture

"""A picture as someone brings it, made into one that a table keeps."""

from contextlib import suppress
from hashlib import sha256
from io import BytesIO
from typing import TYPE_CHECKING

from stakes.core.refusal import Malformed, TooLarge

if TYPE_CHECKING:
    from PIL.Image import Image

FILE_BYTES = 50_000_000
MOST_PIXELS = 65_000_000
"""The most that is decoded. A plain JPEG is decoded at an eighth of its size."""
LONGEST_SIDE = 1_600
MEDIA_TYPE = "image/webp"
_FORMATS = ("JPEG", "PNG", "GIF", "WEBP", "AVIF", "HEIF", "BMP", "TIFF")
_LIGHT_INK = 200
_DARK_GROUND, _LIGHT_GROUND = (40, 40, 40), (255, 255, 255)


def id_of(picture: bytes) -> str:
    return sha256(picture).hexdigest()[:32]


def prepare(data: bytes, name: str) -> bytes:
    """Return a picture as WebP: upright, shrunk, and without where or when it was taken."""
    import pi_heif
    from PIL import Image, ImageOps

    pi_heif.register_heif_opener()
    Image.MAX_IMAGE_PIXELS = None  # ours is the limit, once a JPEG has been told to shrink
    try:
        with Image.open(BytesIO(data), formats=_FORMATS) as image:
            if not image.info.get("progressive"):
                image.draft(None, (LONGEST_SIDE, LONGEST_SIDE))
            if image.width * image.height > MOST_PIXELS:
                raise TooLarge(f"{name} is over 65 megapixels. Make it smaller first.")
            pixels = _in_resizable_mode(image)
            pixels.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
            ImageOps.exif_transpose(pixels, in_place=True)
            pixels = _opaque_srgb(pixels)
    except TooLarge:
        raise
    except Exception as error:  # a damaged file can make a decoder fail in any way
        kinds = "JPEG, PNG, GIF, WebP, AVIF, HEIC, BMP or TIFF"
        raise Malformed(
            f"{name} is damaged, or is no picture. Use {kinds}.", "not_a_picture"
        ) from error
    pixels.info.clear()
    webp = BytesIO()
    pixels.save(webp, "WEBP", quality=82)
    return webp.getvalue()


def _in_resizable_mode(image: "Image") -> "Image":
    """Return an image in a mode that shrinks well, without a copy if it is in one already."""
    if image.mode.startswith("I;16"):  # converting would clip its greys to white
        return image.point(lambda grey: grey / 256).convert("L")
    if image.has_transparency_data:
        return image if image.mode == "RGBA" else image.convert("RGBA")
    return image if image.mode in ("RGB", "L", "CMYK") else image.convert("RGB")


def _opaque_srgb(image: "Image") -> "Image":
    """Return an image in the web's colours, on a ground that shows its ink in either theme."""
    from PIL import Image, ImageCms, ImageStat

    mask = image.getchannel("A") if image.mode == "RGBA" else None
    colours = image.convert("RGB")
    with suppress(ImageCms.PyCMSError, KeyError, OSError):  # it has no profile, or a useless one
        profile, srgb = BytesIO(image.info["icc_profile"]), ImageCms.createProfile("sRGB")
        converted = ImageCms.profileToProfile(
            colours if mask else image, profile, srgb, outputMode="RGB"
        )
        colours = converted or colours
    if mask is None:
        return colours
    is_light = mask.getbbox() and ImageStat.Stat(colours.convert("L"), mask).mean[0] > _LIGHT_INK
    ground = Image.new("RGB", image.size, _DARK_GROUND if is_light else _LIGHT_GROUND)
    return Image.composite(colours, ground, mask)


def is_whole(picture: str, data: bytes) -> bool:
    """Return whether the data matches a picture's id, or is the blank that a repair leaves."""
    return not data or id_of(data) == picture

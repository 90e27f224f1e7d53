# Made from the option table by `python3 -m normbake._stubs`.
from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Any, Literal

from numpy.typing import ArrayLike, NDArray

from normbake._arrays import halo as halo
from normbake._errors import BakeWarning as BakeWarning
from normbake._errors import Error as Error
from normbake._jobs import Progress as Progress
from normbake._jobs import run as run

__version__: str

def planar(
    array: ArrayLike,
    /,
    *,
    amplitude: float | str | None = None,
    tilt: float | None = None,
    pixel_size: float | Sequence[float] | None = None,
    operator: Literal["sobel", "central", "scharr", "prewitt", "forward"] | None = None,
    blur: float | None = None,
    detail: Sequence[Mapping[str, float] | Sequence[float]] | str | None = None,
    edge: Literal["extrapolate", "clamp", "wrap", "mirror"] | Sequence[Literal["extrapolate", "clamp", "wrap", "mirror"]] | None = None,
    channel: str | int | None = None,
    values: Literal["unit", "stored", "two-byte", "terrain-rgb", "terrarium"] | None = None,
    nodata: float | Literal["alpha", "none"] | None = None,
    flip_y: bool | None = None,
    sea_level: float | None = None,
    map: Literal["normal", "height", "slope", "aspect", "hillshade", "curvature", "occlusion", "bent-normal", "roughness", "mask", "source"] | Sequence[Literal["x", "y", "z", "height", "slope", "aspect", "hillshade", "curvature", "occlusion", "roughness", "mask", "source"] | float] | str | None = None,
    stretch: Sequence[float] | str | None = None,
    light: Sequence[float] | str | None = None,
    occlusion_radius: int | None = None,
    roughness: float | str | PathLike[str] | ArrayLike | None = None,
    roughness_channel: str | int | None = None,
    convention: Literal["opengl", "directx", "unity", "godot", "blender", "gltf", "usd", "unreal"] | None = None,
    up: Literal["z", "y", "x"] | None = None,
    swizzle: str | Sequence[str] | None = None,
    encoding: Literal["xyz", "xy", "octahedral", "hemi-octahedral", "terrarium", "terrain-rgb"] | None = None,
    range: Literal["unsigned", "signed"] | None = None,
    alpha: Literal["none", "height", "slope", "aspect", "hillshade", "curvature", "occlusion", "roughness", "mask", "source"] | None = None,
    resize: int | str | Sequence[int] | None = None,
    depth: Literal[8, "8", 16, "16", "half", "float"] | None = None,
    origin: Sequence[int] | None = None,
    shape: Sequence[int] | None = None,
    out: NDArray[Any] | None = None,
    threads: int | None = None,
    memory: int | None = None,
) -> NDArray[Any]:
    """Bake a height map or elevation data.

    The array has rows from the top, columns and perhaps up to four channels. It means what a file of
    its samples would, and a masked array's mask is nodata.
    Returns float32, with signed unit vectors; or with `depth`, the codes that a file would store.
    A map of one value has no axis of channels. Raises `normbake.Error`.

    amplitude: The height of value 1 in the unit of pixel_size, or as a share of the image's width. Negative
        inverts. Takes a number or N%, up to 1e+12 in size. Default: 1 for elevation data, 1% for a texture.
    tilt: The mean tilt in degrees that the normals shall have, instead of amplitude. check prints any map's. Takes
        a number from -85 to 85. Default: none.
    pixel_size: The ground size of a pixel. Takes a number from 1e-12 to 1e+12; one, or x and y. Default: from
        georeferencing or the tile address, else 1.
    operator: How slopes are taken from neighbouring pixels. Takes sobel, central, scharr, prewitt or forward.
        Default: sobel.
    blur: Smooths the slopes: a Gaussian's sigma in pixels. Takes a number from 0 to 256. Default: 0.
    detail: The weighted mean of the slopes at several blurs, instead of one. Takes a list of up to 16 {blur,
        weight}, or text such as 0:1,4:0.5; a blur is at most 256, and some weight above 0. Default: none.
    edge: What lies beyond the border. Use wrap for a texture that tiles. Takes extrapolate, clamp, wrap or mirror;
        one, or x and y. Default: extrapolate; a whole world wraps from east to west.
    channel: The channel that holds the height, or the netCDF variable, GeoPackage table or GeoTIFF in a zip that
        does. luma is Rec. 709 on the stored R, G and B. Takes r, g, b, a, luma, or a channel's name or index from
        0. Default: the only one that varies, else luma.
    values: What the samples mean. unit scales integers to 0..1; stored applies the file's scale, offset and unit;
        two-byte joins two 8-bit channels into 16 bits. Takes unit, stored, two-byte, terrain-rgb or terrarium.
        Default: unit for unsigned integers without georeferencing, else stored.
    nodata: What marks a void: a stored value, or alpha 0. NaN and infinity always do. Takes a number, alpha or
        none. Default: the file's value or mask, fill values, and a sprite's backdrop.
    flip_y: The input's rows run from bottom to top. Takes true or false. Default: false.
    sea_level: Lower heights are raised to it. It is in the heights' unit. Takes a number from -1e+12 to 1e+12.
        Default: none.
    map: What the output holds. A list fills the channels in order, as in occlusion,roughness,0. Takes normal,
        height, slope, aspect, hillshade, curvature, occlusion, bent-normal, roughness, mask or source; or a list of
        two to four of those of one value, x, y, z and numbers from 0 to 1. Default: normal.
    stretch: The values that the lowest and the highest integer stand for. In a list, it is that of height. Takes
        two different numbers, LOW,HIGH. Default: slope 0,90; aspect 0,360; curvature -1,1; else 0,1.
    light: Where hillshade's sun stands: clockwise from north, and above the horizon. Takes AZIMUTH,ALTITUDE in
        degrees, with an altitude from 0 to 90. Default: 315,45.
    occlusion_radius: How far occlusion and bent normals look, in pixels. Takes a whole number from 1 to 1024.
        Default: 32.
    roughness: The material's perceptual roughness. An image has the input's size, and its path the input's
        placeholders. Takes a number from 0 to 1, or the path of an image. Default: 0.5.
    roughness_channel: The channel of that image which holds the roughness. Takes r, g, b, a, luma, or a channel's
        name or index from 0. Default: the only one that varies, else luma.
    convention: directx and unreal negate Y, and so does unity unless up is z; the rest mean opengl. Without it,
        convert keeps the input's. Takes opengl, directx, unity, godot, blender, gltf, usd or unreal. Default:
        opengl.
    up: The axis that points up: y stores (x, z, -y), and x stores (z, y, -x). Takes z, y or x. Default: z.
    swizzle: Reorders and negates the components. Takes x, y and z in any order, each with an optional minus.
        Default: x,y,z.
    encoding: Three values for a vector, or two. terrarium and terrain-rgb store heights as web maps read them.
        Takes xyz, xy, octahedral, hemi-octahedral, terrarium or terrain-rgb. Default: xyz.
    range: unsigned stores (v + 1)/2; signed stores v, and needs floats. Takes unsigned or signed. Default: signed
        without `depth`, else unsigned.
    alpha: The alpha channel, never premultiplied. height is the value before amplitude, and source the input's
        alpha. Takes none, height, slope, aspect, hillshade, curvature, occlusion, roughness, mask or source.
        Default: mask for the vectors of sphere, centroid and inputs that declare nodata, else none.
    resize: Reduces the output, by the rules of its mips. It never enlarges. Takes N% up to 100%, the most pixels of
        the longer side, or WxH. Default: 100%.
    depth: The sample type. Takes 8, 16, half or float. Default: floats.
    origin: The row and column of the array's first pixel in a larger surface.
    shape: The rows and columns of that surface. See `halo`.
    out: An array of the result's shape and dtype, which is filled and returned.
    threads: How many threads bake. Default: one for each core.
    memory: The most bytes to work in, besides the arrays. Default: half of the memory.
    """

def spherical(
    array: ArrayLike,
    /,
    *,
    radius: float | None = None,
    amplitude: float | str | None = None,
    tilt: float | None = None,
    space: Literal["object", "tangent"] | None = None,
    registration: Literal["pixel", "grid"] | None = None,
    operator: Literal["sobel", "central", "scharr", "prewitt", "forward"] | None = None,
    blur: float | None = None,
    detail: Sequence[Mapping[str, float] | Sequence[float]] | str | None = None,
    channel: str | int | None = None,
    values: Literal["unit", "stored", "two-byte", "terrain-rgb", "terrarium"] | None = None,
    nodata: float | Literal["alpha", "none"] | None = None,
    flip_y: bool | None = None,
    sea_level: float | None = None,
    map: Literal["normal", "height", "slope", "aspect", "hillshade", "curvature", "occlusion", "bent-normal", "roughness", "mask", "source"] | Sequence[Literal["x", "y", "z", "height", "slope", "aspect", "hillshade", "curvature", "occlusion", "roughness", "mask", "source"] | float] | str | None = None,
    stretch: Sequence[float] | str | None = None,
    light: Sequence[float] | str | None = None,
    occlusion_radius: int | None = None,
    roughness: float | str | PathLike[str] | ArrayLike | None = None,
    roughness_channel: str | int | None = None,
    convention: Literal["opengl", "directx", "unity", "godot", "blender", "gltf", "usd", "unreal"] | None = None,
    up: Literal["z", "y", "x"] | None = None,
    swizzle: str | Sequence[str] | None = None,
    encoding: Literal["xyz", "xy", "octahedral", "hemi-octahedral", "terrarium", "terrain-rgb"] | None = None,
    range: Literal["unsigned", "signed"] | None = None,
    alpha: Literal["none", "height", "slope", "aspect", "hillshade", "curvature", "occlusion", "roughness", "mask", "source"] | None = None,
    resize: int | str | Sequence[int] | None = None,
    depth: Literal[8, "8", 16, "16", "half", "float"] | None = None,
    origin: Sequence[int] | None = None,
    shape: Sequence[int] | None = None,
    out: NDArray[Any] | None = None,
    threads: int | None = None,
    memory: int | None = None,
) -> NDArray[Any]:
    """Bake an equirectangular planet.

    The array has rows from the top, columns and perhaps up to four channels. It means what a file of
    its samples would, and a masked array's mask is nodata.
    Returns float32, with signed unit vectors; or with `depth`, the codes that a file would store.
    A map of one value has no axis of channels. Raises `normbake.Error`.

    radius: The sphere's radius at value 0. Takes a number from 1e-12 to 1e+12. Default: the CRS's semi-major axis,
        else 1.
    amplitude: The height of value 1 in the unit of radius, or as a share of the radius. Negative inverts. Takes a
        number or N%, up to 1e+12 in size. Default: 1 for elevation data, 1% for a texture.
    tilt: The mean tilt in degrees that the normals shall have, instead of amplitude. check prints any map's. Takes
        a number from -85 to 85. Default: none.
    space: The frame of the normals: the planet's, or east, north and up. Takes object or tangent. Default: object.
    registration: grid: the first and last rows lie on the poles, and the last column repeats the first. Takes pixel
        or grid. Default: from georeferencing, else pixel.
    operator: How slopes are taken from neighbouring pixels. Takes sobel, central, scharr, prewitt or forward.
        Default: sobel.
    blur: Smooths the slopes: a Gaussian's sigma in pixels. Takes a number from 0 to 256. Default: 0.
    detail: The weighted mean of the slopes at several blurs, instead of one. Takes a list of up to 16 {blur,
        weight}, or text such as 0:1,4:0.5; a blur is at most 256, and some weight above 0. Default: none.
    channel: The channel that holds the height, or the netCDF variable, GeoPackage table or GeoTIFF in a zip that
        does. luma is Rec. 709 on the stored R, G and B. Takes r, g, b, a, luma, or a channel's name or index from
        0. Default: the only one that varies, else luma.
    values: What the samples mean. unit scales integers to 0..1; stored applies the file's scale, offset and unit;
        two-byte joins two 8-bit channels into 16 bits. Takes unit, stored, two-byte, terrain-rgb or terrarium.
        Default: unit for unsigned integers without georeferencing, else stored.
    nodata: What marks a void: a stored value, or alpha 0. NaN and infinity always do. Takes a number, alpha or
        none. Default: the file's value or mask, fill values, and a sprite's backdrop.
    flip_y: The input's rows run from bottom to top. Takes true or false. Default: false.
    sea_level: Lower heights are raised to it. It is in the heights' unit. Takes a number from -1e+12 to 1e+12.
        Default: none.
    map: What the output holds. A list fills the channels in order, as in occlusion,roughness,0. Takes normal,
        height, slope, aspect, hillshade, curvature, occlusion, bent-normal, roughness, mask or source; or a list of
        two to four of those of one value, x, y, z and numbers from 0 to 1. Default: normal.
    stretch: The values that the lowest and the highest integer stand for. In a list, it is that of height. Takes
        two different numbers, LOW,HIGH. Default: slope 0,90; aspect 0,360; curvature -1,1; else 0,1.
    light: Where hillshade's sun stands: clockwise from north, and above the horizon. Takes AZIMUTH,ALTITUDE in
        degrees, with an altitude from 0 to 90. Default: 315,45.
    occlusion_radius: How far occlusion and bent normals look, in pixels. Takes a whole number from 1 to 1024.
        Default: 32.
    roughness: The material's perceptual roughness. An image has the input's size, and its path the input's
        placeholders. Takes a number from 0 to 1, or the path of an image. Default: 0.5.
    roughness_channel: The channel of that image which holds the roughness. Takes r, g, b, a, luma, or a channel's
        name or index from 0. Default: the only one that varies, else luma.
    convention: directx and unreal negate Y, and so does unity unless up is z; the rest mean opengl. Without it,
        convert keeps the input's. Takes opengl, directx, unity, godot, blender, gltf, usd or unreal. Default:
        opengl.
    up: The axis that points up: y stores (x, z, -y), and x stores (z, y, -x). Takes z, y or x. Default: z.
    swizzle: Reorders and negates the components. Takes x, y and z in any order, each with an optional minus.
        Default: x,y,z.
    encoding: Three values for a vector, or two. terrarium and terrain-rgb store heights as web maps read them.
        Takes xyz, xy, octahedral, hemi-octahedral, terrarium or terrain-rgb. Default: xyz.
    range: unsigned stores (v + 1)/2; signed stores v, and needs floats. Takes unsigned or signed. Default: signed
        without `depth`, else unsigned.
    alpha: The alpha channel, never premultiplied. height is the value before amplitude, and source the input's
        alpha. Takes none, height, slope, aspect, hillshade, curvature, occlusion, roughness, mask or source.
        Default: mask for the vectors of sphere, centroid and inputs that declare nodata, else none.
    resize: Reduces the output, by the rules of its mips. It never enlarges. Takes N% up to 100%, the most pixels of
        the longer side, or WxH. Default: 100%.
    depth: The sample type. Takes 8, 16, half or float. Default: floats.
    origin: The row and column of the array's first pixel in a larger surface.
    shape: The rows and columns of that surface. See `halo`.
    out: An array of the result's shape and dtype, which is filled and returned.
    threads: How many threads bake. Default: one for each core.
    memory: The most bytes to work in, besides the arrays. Default: half of the memory.
    """

def sphere(
    *,
    size: int | str | Sequence[int] | None = None,
    radius: float | Sequence[float] | None = None,
    center: Sequence[float] | None = None,
    map: Literal["normal", "height", "slope", "aspect", "hillshade", "curvature", "occlusion", "bent-normal", "roughness", "mask", "source"] | Sequence[Literal["x", "y", "z", "height", "slope", "aspect", "hillshade", "curvature", "occlusion", "roughness", "mask", "source"] | float] | str | None = None,
    stretch: Sequence[float] | str | None = None,
    light: Sequence[float] | str | None = None,
    occlusion_radius: int | None = None,
    roughness: float | str | PathLike[str] | ArrayLike | None = None,
    roughness_channel: str | int | None = None,
    convention: Literal["opengl", "directx", "unity", "godot", "blender", "gltf", "usd", "unreal"] | None = None,
    up: Literal["z", "y", "x"] | None = None,
    swizzle: str | Sequence[str] | None = None,
    encoding: Literal["xyz", "xy", "octahedral", "hemi-octahedral", "terrarium", "terrain-rgb"] | None = None,
    range: Literal["unsigned", "signed"] | None = None,
    alpha: Literal["none", "height", "slope", "aspect", "hillshade", "curvature", "occlusion", "roughness", "mask", "source"] | None = None,
    resize: int | str | Sequence[int] | None = None,
    depth: Literal[8, "8", 16, "16", "half", "float"] | None = None,
    out: NDArray[Any] | None = None,
    threads: int | None = None,
    memory: int | None = None,
) -> NDArray[Any]:
    """Bake the normals of a sphere or spheroid.

    Returns float32, with signed unit vectors; or with `depth`, the codes that a file would store.
    A map of one value has no axis of channels. Raises `normbake.Error`.

    size: The image's size. Takes W or WxH, each from 1 to 4194304. Default: required.
    radius: The semi-axes, in pixels. Takes a number from 0.001 to 1e+07; one, or one along each of X, Y and Z.
        Default: half the shorter side.
    center: The centre, in pixels from the top left corner. Takes two numbers, x and y. Default: the image's middle.
    map: What the output holds. A list fills the channels in order, as in occlusion,roughness,0. Takes normal,
        height, slope, aspect, hillshade, curvature, occlusion, bent-normal, roughness, mask or source; or a list of
        two to four of those of one value, x, y, z and numbers from 0 to 1. Default: normal.
    stretch: The values that the lowest and the highest integer stand for. In a list, it is that of height. Takes
        two different numbers, LOW,HIGH. Default: slope 0,90; aspect 0,360; curvature -1,1; else 0,1.
    light: Where hillshade's sun stands: clockwise from north, and above the horizon. Takes AZIMUTH,ALTITUDE in
        degrees, with an altitude from 0 to 90. Default: 315,45.
    occlusion_radius: How far occlusion and bent normals look, in pixels. Takes a whole number from 1 to 1024.
        Default: 32.
    roughness: The material's perceptual roughness. An image has the input's size, and its path the input's
        placeholders. Takes a number from 0 to 1, or the path of an image. Default: 0.5.
    roughness_channel: The channel of that image which holds the roughness. Takes r, g, b, a, luma, or a channel's
        name or index from 0. Default: the only one that varies, else luma.
    convention: directx and unreal negate Y, and so does unity unless up is z; the rest mean opengl. Without it,
        convert keeps the input's. Takes opengl, directx, unity, godot, blender, gltf, usd or unreal. Default:
        opengl.
    up: The axis that points up: y stores (x, z, -y), and x stores (z, y, -x). Takes z, y or x. Default: z.
    swizzle: Reorders and negates the components. Takes x, y and z in any order, each with an optional minus.
        Default: x,y,z.
    encoding: Three values for a vector, or two. terrarium and terrain-rgb store heights as web maps read them.
        Takes xyz, xy, octahedral, hemi-octahedral, terrarium or terrain-rgb. Default: xyz.
    range: unsigned stores (v + 1)/2; signed stores v, and needs floats. Takes unsigned or signed. Default: signed
        without `depth`, else unsigned.
    alpha: The alpha channel, never premultiplied. height is the value before amplitude, and source the input's
        alpha. Takes none, height, slope, aspect, hillshade, curvature, occlusion, roughness, mask or source.
        Default: mask for the vectors of sphere, centroid and inputs that declare nodata, else none.
    resize: Reduces the output, by the rules of its mips. It never enlarges. Takes N% up to 100%, the most pixels of
        the longer side, or WxH. Default: 100%.
    depth: The sample type. Takes 8, 16, half or float. Default: floats.
    out: An array of the result's shape and dtype, which is filled and returned.
    threads: How many threads bake. Default: one for each core.
    memory: The most bytes to work in, besides the arrays. Default: half of the memory.
    """

def centroid(
    array: ArrayLike,
    /,
    *,
    radius: int | None = None,
    window: Literal["disc", "square"] | None = None,
    solid: Literal["dark", "light", "opaque"] | None = None,
    threshold: float | None = None,
    edge: Literal["clamp", "wrap", "mirror", "void", "solid"] | Sequence[Literal["clamp", "wrap", "mirror", "void", "solid"]] | None = None,
    where: Literal["window", "surface"] | None = None,
    flip_y: bool | None = None,
    map: Literal["normal", "height", "slope", "aspect", "hillshade", "curvature", "occlusion", "bent-normal", "roughness", "mask", "source"] | Sequence[Literal["x", "y", "z", "height", "slope", "aspect", "hillshade", "curvature", "occlusion", "roughness", "mask", "source"] | float] | str | None = None,
    stretch: Sequence[float] | str | None = None,
    light: Sequence[float] | str | None = None,
    occlusion_radius: int | None = None,
    roughness: float | str | PathLike[str] | ArrayLike | None = None,
    roughness_channel: str | int | None = None,
    convention: Literal["opengl", "directx", "unity", "godot", "blender", "gltf", "usd", "unreal"] | None = None,
    up: Literal["z", "y", "x"] | None = None,
    swizzle: str | Sequence[str] | None = None,
    encoding: Literal["xyz", "xy", "octahedral", "hemi-octahedral", "terrarium", "terrain-rgb"] | None = None,
    range: Literal["unsigned", "signed"] | None = None,
    alpha: Literal["none", "height", "slope", "aspect", "hillshade", "curvature", "occlusion", "roughness", "mask", "source"] | None = None,
    resize: int | str | Sequence[int] | None = None,
    depth: Literal[8, "8", 16, "16", "half", "float"] | None = None,
    origin: Sequence[int] | None = None,
    shape: Sequence[int] | None = None,
    out: NDArray[Any] | None = None,
    threads: int | None = None,
    memory: int | None = None,
) -> NDArray[Any]:
    """Bake the surface normals of 2D terrain.

    The array has rows from the top, columns and perhaps up to four channels. It means what a file of
    its samples would, and a masked array's mask is nodata.
    Returns float32, with signed unit vectors; or with `depth`, the codes that a file would store.
    A map of one value has no axis of channels. Raises `normbake.Error`.

    radius: The window's radius in pixels. Takes a whole number from 1 to 256. Default: 4.
    window: The window's shape. A square bends straight edges by up to 6.6 degrees. Takes disc or square. Default:
        disc.
    solid: Which pixels are ground. dark and light go by the largest of R, G and B. Takes dark, light or opaque.
        Default: opaque if any pixel is transparent; light under a black sky; else dark.
    threshold: A value from this one up is light, or opaque. Takes a number from 0 to 1. Default: 0.5.
    edge: What lies beyond the border. Takes clamp, wrap, mirror, void or solid; one, or x and y. Default: clamp.
    where: Normals wherever the window gives one, or only on the surface pixels. Takes window or surface. Default:
        window.
    flip_y: The input's rows run from bottom to top. Takes true or false. Default: false.
    map: What the output holds. A list fills the channels in order, as in occlusion,roughness,0. Takes normal,
        height, slope, aspect, hillshade, curvature, occlusion, bent-normal, roughness, mask or source; or a list of
        two to four of those of one value, x, y, z and numbers from 0 to 1. Default: normal.
    stretch: The values that the lowest and the highest integer stand for. In a list, it is that of height. Takes
        two different numbers, LOW,HIGH. Default: slope 0,90; aspect 0,360; curvature -1,1; else 0,1.
    light: Where hillshade's sun stands: clockwise from north, and above the horizon. Takes AZIMUTH,ALTITUDE in
        degrees, with an altitude from 0 to 90. Default: 315,45.
    occlusion_radius: How far occlusion and bent normals look, in pixels. Takes a whole number from 1 to 1024.
        Default: 32.
    roughness: The material's perceptual roughness. An image has the input's size, and its path the input's
        placeholders. Takes a number from 0 to 1, or the path of an image. Default: 0.5.
    roughness_channel: The channel of that image which holds the roughness. Takes r, g, b, a, luma, or a channel's
        name or index from 0. Default: the only one that varies, else luma.
    convention: directx and unreal negate Y, and so does unity unless up is z; the rest mean opengl. Without it,
        convert keeps the input's. Takes opengl, directx, unity, godot, blender, gltf, usd or unreal. Default:
        opengl.
    up: The axis that points up: y stores (x, z, -y), and x stores (z, y, -x). Takes z, y or x. Default: z.
    swizzle: Reorders and negates the components. Takes x, y and z in any order, each with an optional minus.
        Default: x,y,z.
    encoding: Three values for a vector, or two. terrarium and terrain-rgb store heights as web maps read them.
        Takes xyz, xy, octahedral, hemi-octahedral, terrarium or terrain-rgb. Default: xyz.
    range: unsigned stores (v + 1)/2; signed stores v, and needs floats. Takes unsigned or signed. Default: signed
        without `depth`, else unsigned.
    alpha: The alpha channel, never premultiplied. height is the value before amplitude, and source the input's
        alpha. Takes none, height, slope, aspect, hillshade, curvature, occlusion, roughness, mask or source.
        Default: mask for the vectors of sphere, centroid and inputs that declare nodata, else none.
    resize: Reduces the output, by the rules of its mips. It never enlarges. Takes N% up to 100%, the most pixels of
        the longer side, or WxH. Default: 100%.
    depth: The sample type. Takes 8, 16, half or float. Default: floats.
    origin: The row and column of the array's first pixel in a larger surface.
    shape: The rows and columns of that surface. See `halo`.
    out: An array of the result's shape and dtype, which is filled and returned.
    threads: How many threads bake. Default: one for each core.
    memory: The most bytes to work in, besides the arrays. Default: half of the memory.
    """

def convert(
    array: ArrayLike,
    /,
    *,
    input_convention: Literal["opengl", "directx", "unity", "godot", "blender", "gltf", "usd", "unreal"] | None = None,
    strength: float | None = None,
    tilt: float | None = None,
    edge: Literal["extrapolate", "clamp", "wrap", "mirror"] | Sequence[Literal["extrapolate", "clamp", "wrap", "mirror"]] | None = None,
    flip_y: bool | None = None,
    map: Literal["normal", "height", "slope", "aspect", "hillshade", "curvature", "occlusion", "bent-normal", "roughness", "mask", "source"] | Sequence[Literal["x", "y", "z", "height", "slope", "aspect", "hillshade", "curvature", "occlusion", "roughness", "mask", "source"] | float] | str | None = None,
    stretch: Sequence[float] | str | None = None,
    light: Sequence[float] | str | None = None,
    occlusion_radius: int | None = None,
    roughness: float | str | PathLike[str] | ArrayLike | None = None,
    roughness_channel: str | int | None = None,
    convention: Literal["opengl", "directx", "unity", "godot", "blender", "gltf", "usd", "unreal"] | None = None,
    up: Literal["z", "y", "x"] | None = None,
    swizzle: str | Sequence[str] | None = None,
    encoding: Literal["xyz", "xy", "octahedral", "hemi-octahedral", "terrarium", "terrain-rgb"] | None = None,
    range: Literal["unsigned", "signed"] | None = None,
    alpha: Literal["none", "height", "slope", "aspect", "hillshade", "curvature", "occlusion", "roughness", "mask", "source"] | None = None,
    resize: int | str | Sequence[int] | None = None,
    depth: Literal[8, "8", 16, "16", "half", "float"] | None = None,
    origin: Sequence[int] | None = None,
    shape: Sequence[int] | None = None,
    out: NDArray[Any] | None = None,
    threads: int | None = None,
    memory: int | None = None,
) -> NDArray[Any]:
    """Flip, restrengthen, resize or compress a normal map.

    The array has rows from the top, columns and perhaps up to four channels. It means what a file of
    its samples would, and a masked array's mask is nodata.
    Returns float32, with signed unit vectors; or with `depth`, the codes that a file would store.
    A map of one value has no axis of channels. Raises `normbake.Error`.

    input_convention: The convention of the normal map that is read. Takes opengl, directx, unity, godot, blender,
        gltf, usd or unreal. Default: what it records, else what its pixels show.
    strength: Multiplies the slopes. Negative turns bumps into dents. Takes a number from -1000 to 1000. Default: 1.
    tilt: The mean tilt in degrees that the normals shall have, instead of strength. check prints any map's. Takes a
        number from -85 to 85. Default: none.
    edge: What lies beyond the border, for curvature. Takes extrapolate, clamp, wrap or mirror; one, or x and y.
        Default: extrapolate.
    flip_y: The input's rows run from bottom to top. Takes true or false. Default: false.
    map: What the output holds. A list fills the channels in order, as in occlusion,roughness,0. Takes normal,
        height, slope, aspect, hillshade, curvature, occlusion, bent-normal, roughness, mask or source; or a list of
        two to four of those of one value, x, y, z and numbers from 0 to 1. Default: normal.
    stretch: The values that the lowest and the highest integer stand for. In a list, it is that of height. Takes
        two different numbers, LOW,HIGH. Default: slope 0,90; aspect 0,360; curvature -1,1; else 0,1.
    light: Where hillshade's sun stands: clockwise from north, and above the horizon. Takes AZIMUTH,ALTITUDE in
        degrees, with an altitude from 0 to 90. Default: 315,45.
    occlusion_radius: How far occlusion and bent normals look, in pixels. Takes a whole number from 1 to 1024.
        Default: 32.
    roughness: The material's perceptual roughness. An image has the input's size, and its path the input's
        placeholders. Takes a number from 0 to 1, or the path of an image. Default: 0.5.
    roughness_channel: The channel of that image which holds the roughness. Takes r, g, b, a, luma, or a channel's
        name or index from 0. Default: the only one that varies, else luma.
    convention: directx and unreal negate Y, and so does unity unless up is z; the rest mean opengl. Without it,
        convert keeps the input's. Takes opengl, directx, unity, godot, blender, gltf, usd or unreal. Default:
        opengl.
    up: The axis that points up: y stores (x, z, -y), and x stores (z, y, -x). Takes z, y or x. Default: z.
    swizzle: Reorders and negates the components. Takes x, y and z in any order, each with an optional minus.
        Default: x,y,z.
    encoding: Three values for a vector, or two. terrarium and terrain-rgb store heights as web maps read them.
        Takes xyz, xy, octahedral, hemi-octahedral, terrarium or terrain-rgb. Default: xyz.
    range: unsigned stores (v + 1)/2; signed stores v, and needs floats. Takes unsigned or signed. Default: signed
        without `depth`, else unsigned.
    alpha: The alpha channel, never premultiplied. height is the value before amplitude, and source the input's
        alpha. Takes none, height, slope, aspect, hillshade, curvature, occlusion, roughness, mask or source.
        Default: mask for the vectors of sphere, centroid and inputs that declare nodata, else none.
    resize: Reduces the output, by the rules of its mips. It never enlarges. Takes N% up to 100%, the most pixels of
        the longer side, or WxH. Default: 100%.
    depth: The sample type. Takes 8, 16, half or float. Default: floats.
    origin: The row and column of the array's first pixel in a larger surface.
    shape: The rows and columns of that surface. See `halo`.
    out: An array of the result's shape and dtype, which is filled and returned.
    threads: How many threads bake. Default: one for each core.
    memory: The most bytes to work in, besides the arrays. Default: half of the memory.
    """

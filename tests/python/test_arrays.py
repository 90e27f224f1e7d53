import inspect
import pickle
import subprocess
from pathlib import Path

import numpy as np
import OpenImageIO
import pytest
from osgeo import gdal, gdal_array

import normbake
from support import assert_same, run_script, terrain

gdal.UseExceptions()


def save(path, array):
    bands = np.moveaxis(array, 2, 0) if array.ndim == 3 else array
    gdal.GetDriverByName("GTiff").CreateCopy(
        path, gdal_array.OpenArray(np.ascontiguousarray(bands)), options=["PHOTOMETRIC=RGB"] if array.ndim == 3 else []
    )


def by_command(kernel, array, flags, output="out.tif"):
    if array is not None:
        save("in.tif", array)
    subprocess.run(["normbake", kernel, *([] if array is None else ["in.tif"]), "-o", output, *flags], check=True)
    return OpenImageIO.ImageInput.open(output).read_image("unknown") if output.endswith(".exr") else read(output)


def read(path):
    bands = gdal.Open(path).ReadAsArray()
    return np.moveaxis(bands, 0, 2) if bands.ndim == 3 else bands


def flags_for(options):
    return [f"--{key.replace('_', '-')}={value}" for key, value in options.items()]


TALL = terrain(600, 50)
CODES = (TALL * 65535).astype(np.uint16)
METRES = (TALL * 900).astype(np.int16)


@pytest.mark.parametrize(
    ("kernel", "array", "options"),
    [
        ("planar", TALL, {"amplitude": 30, "edge": "wrap", "depth": 16}),
        ("planar", CODES, {"blur": 5, "convention": "unreal", "depth": 8}),
        ("planar", CODES, {"tilt": 20, "resize": "40%", "depth": "float"}),
        ("planar", CODES, {"flip_y": True, "map": "x,y,curvature,height", "depth": 16}),
        ("planar", METRES, {"pixel_size": 30, "map": "occlusion", "depth": 8}),
        ("planar", METRES, {"pixel_size": 30, "nodata": int(METRES[5, 5]), "depth": 16}),
        ("planar", METRES, {"pixel_size": 30, "map": "height", "encoding": "terrarium"}),
        ("planar", METRES.astype(np.int32), {"pixel_size": 30, "map": "slope", "depth": "float"}),
        ("planar", np.dstack([CODES * 0, CODES, CODES * 0]), {"depth": 16}),
        ("spherical", CODES, {"amplitude": "5%", "depth": 16}),
        ("centroid", CODES, {"radius": 6, "depth": 8}),
        ("sphere", None, {"size": "40x30", "depth": 16}),
        ("convert", normbake.planar(TALL, amplitude=9, depth=8), {"strength": 2, "depth": 16}),
    ],
)
def test_results_equal_the_commands(kernel, array, options):
    arrays = [] if array is None else [array]
    assert_same(getattr(normbake, kernel)(*arrays, **options), by_command(kernel, array, flags_for(options)))


def test_floats_and_halves_equal_the_commands():
    assert_same(normbake.planar(TALL), by_command("planar", TALL, ["--depth=float", "--range=signed"]))
    assert_same(normbake.planar(TALL, depth="half"), by_command("planar", TALL, [], "out.exr"))


def test_a_ramp_has_its_normal():
    y, x = np.mgrid[:5, :7]
    ramp = 3.0 * x + 12.0 * y
    np.testing.assert_allclose(normbake.planar(ramp, pixel_size=4), np.tile([-3, 12, 4], (5, 7, 1)) / 13, atol=1e-6)
    np.testing.assert_allclose(normbake.planar(ramp, pixel_size=4, map="slope"), np.degrees(np.arccos(4 / 13)), 1e-5)


def test_two_values_get_no_third():
    normals = normbake.planar(TALL)
    assert_same(normbake.planar(TALL, map=("x", "y")), normals[..., :2])
    assert normbake.planar(TALL, encoding="octahedral", alpha="height", depth=8).shape == (600, 50, 3)
    assert normbake.planar(TALL, map=["x", "y", 0]).shape == (600, 50, 3)


@pytest.mark.parametrize("sign", [1, -1])
def test_convert_takes_back_the_signed_vectors_of_a_slope(sign):
    normals = normbake.planar(np.tile(sign * 3.0 * np.arange(9), (9, 1)), pixel_size=4)
    np.testing.assert_allclose(normbake.convert(normals), normals, atol=1e-6)


@pytest.mark.parametrize("order", "<>")
@pytest.mark.parametrize("code", ["u1", "u2", "u4", "u8", "i1", "i2", "i4", "i8", "f2", "f4", "f8", "g"])
def test_every_dtype_is_read(order, code):
    whole = (terrain() * 120).round() - (0 if code[0] == "u" else 60)
    options = {"values": "stored", "pixel_size": 3}
    array = whole.astype(np.dtype(code).newbyteorder(order))
    assert_same(normbake.planar(array, **options), normbake.planar(whole, **options))


def test_booleans_are_black_and_white():
    ground = terrain() > 0.5
    assert_same(normbake.centroid(ground, solid="light"), normbake.centroid(ground * np.uint8(255), solid="light"))
    assert_same(normbake.planar(ground, map="height"), ground.astype(np.float32))


def unaligned(array):
    room = np.empty(array.nbytes + 1, np.uint8)[1:].view(array.dtype).reshape(array.shape)
    room[...] = array
    return room


def memory_map(array):
    np.save("map.npy", array)
    return np.load("map.npy", mmap_mode="r")


LAYOUTS = {
    "fortran": np.asfortranarray,
    "upside down": lambda array: array[::-1],
    "mirrored": lambda array: array[:, ::-1],
    "every other": lambda array: array[::2, 1::3],
    "window": lambda array: array[3:-3, 5:-5],
    "transposed": lambda array: array.swapaxes(0, 1),
    "one row repeated": lambda array: np.broadcast_to(array[:1], array.shape),
    "one column repeated": lambda array: np.broadcast_to(array[:, :1], array.shape),
    "one pixel": lambda array: array[:1, :1],
    "unaligned": unaligned,
    "memory map": memory_map,
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_is_read(layout):
    heights = LAYOUTS[layout](TALL)
    assert_same(normbake.planar(heights, edge="wrap", blur=1), normbake.planar(heights.copy(), edge="wrap", blur=1))
    vectors = LAYOUTS[layout](normbake.planar(TALL, depth=16))
    options = {"input_convention": "opengl", "strength": 2}
    assert_same(normbake.convert(vectors, **options), normbake.convert(vectors.copy(), **options))


@pytest.mark.parametrize("order", "CF")
def test_no_copy_of_the_input_is_made(order):
    extra_bytes = run_script(f"""
import numpy as np, normbake
def peak():
    return next(int(line.split()[1]) for line in open("/proc/self/status") if line.startswith("VmHWM")) * 1024
heights, out = np.ones((2048, 2048), order="{order}"), np.ones((2048, 2048), np.uint8)
before = peak()
normbake.planar(heights, map="hillshade", depth=8, edge="wrap", out=out, threads=2)
print(peak() - before)""")
    assert int(extra_bytes) < 2048 * 2048 * 8 / 2


@pytest.mark.parametrize("dtype", [np.float32, np.int16])
def test_a_mask_is_nodata(dtype):
    metres = (TALL * 900).astype(dtype)
    metres[300, 20] = -7
    masked = np.ma.masked_array(metres, np.asfortranarray(TALL > 0.8))
    for options in ({}, {"nodata": -7}):
        expected = normbake.planar(masked.astype(float).filled(np.nan), pixel_size=9, alpha="mask", **options)
        assert_same(normbake.planar(masked, pixel_size=9, **options), expected)
    assert_same(np.isnan(normbake.planar(masked, pixel_size=9, map="slope")), masked.mask)
    assert normbake.planar(np.ma.masked_array(metres), pixel_size=9)[..., 3].all()


def test_masked_values_do_not_sway_the_survey():
    radii = np.ma.masked_array(1e6 + 5000 * terrain(32, 64).astype(float), terrain(32, 64) > 0.7)
    expected = normbake.spherical(radii.filled(np.nan), radius=1e6, alpha="mask")
    radii.data[radii.mask] = 12
    assert_same(normbake.spherical(radii, radius=1e6), expected)


@pytest.mark.parametrize("depth", [None, 8])
@pytest.mark.parametrize(
    "part", [np.s_[1:-1, :, :3], np.s_[1:-1, 2:-2, :3], np.s_[-2:0:-1, :, 2::-1], np.s_[1:-1, ::-1, :3]]
)
@pytest.mark.parametrize("channels", [3, 4])
def test_out_is_filled_and_nothing_beside_it(depth, part, channels):
    room = np.full((602, 54, channels), 7, np.uint8 if depth else np.float32)
    heights = terrain(*room[part].shape[:2])
    expected = room.copy()
    expected[part] = normbake.planar(heights, depth=depth)
    out = room[part]
    assert normbake.planar(heights, depth=depth, out=out) is out
    assert_same(room, expected)


def test_out_may_be_the_input():
    heights = TALL.copy()
    assert_same(normbake.planar(heights, map="slope", out=heights), normbake.planar(TALL, map="slope"))


def test_roughness_may_be_an_array_or_a_path():
    roughness = CODES[::-1]
    save("rough.tif", roughness)
    options = {"map": "roughness", "resize": "50%", "amplitude": 20}
    from_array = normbake.planar(TALL, roughness=roughness, **options)
    assert_same(from_array, normbake.planar(TALL, roughness=Path("rough.tif"), **options))
    assert not np.array_equal(from_array, normbake.planar(TALL, **options))


@pytest.mark.parametrize(
    ("given", "as_text"),
    [
        ({"amplitude": np.float32(2.5), "blur": np.int64(2)}, {"amplitude": "2.5", "blur": "2"}),
        ({"amplitude": 10**10, "blur": None}, {"amplitude": "1e10"}),
        ({"pixel_size": np.array([2, 3]), "edge": ("wrap", "clamp")}, {"pixel_size": "2,3", "edge": "wrap,clamp"}),
        ({"flip_y": np.True_, "swizzle": ["y", "-x", "z"]}, {"flip_y": "true", "swizzle": "y,-x,z"}),
        ({"detail": [(0, 1), (4, 0.5)]}, {"detail": "0:1,4:0.5"}),
        ({"detail": [{"blur": 0}, {"weight": 0.5, "blur": 4}]}, {"detail": "0:1,4:0.5"}),
        ({"map": ["slope", 0.25], "nodata": np.nan}, {"map": "slope,0.25", "nodata": "nan"}),
    ],
)
def test_pythons_values_are_a_job_files(given, as_text):
    assert_same(normbake.planar(TALL, **given), normbake.planar(TALL, **as_text))


@pytest.mark.parametrize(
    ("array", "options", "message"),
    [
        (TALL, {"amplitdue": 1}, "did you mean 'amplitude'"),
        (TALL, {"edge": "warp", "blur": -1}, "'blur' cannot be '-1'(.|\n)*did you mean 'wrap'"),
        (TALL, {"blur": object()}, "'blur' cannot be object"),
        (TALL, {"blur": []}, "'blur' has no usable value|'blur' cannot be"),
        (TALL, {"blur": "\udcff"}, "'blur' cannot be"),
        (TALL, {"blur": "\ud800"}, "no usable text"),
        (TALL, {"pixel_size": [10**400, 1]}, "'pixel_size' cannot be"),
        (TALL, {"mips": True}, "'mips' is for files"),
        (TALL, {"tile_size": 64}, "'tile_size' is for files"),
        (TALL, {"map": "slope", "stretch": (0, 30)}, "'stretch' does nothing"),
        (TALL, {"threads": 0}, "'threads' cannot be 0"),
        (TALL, {"memory": 10}, "of memory"),
        (TALL, {"out": np.empty((600, 50, 3))}, r"'out' is float64 of shape \(600, 50, 3\), and the result float32"),
        (TALL, {"out": np.empty((600, 50, 3), ">f4")}, "big-endian float32"),
        (TALL, {"out": np.broadcast_to(np.float32(0), (600, 50, 3))}, "read-only"),
        (TALL, {"map": "roughness", "roughness": TALL[1:]}, "one value for each"),
        (TALL * 900, {}, "elevation rather than a texture"),
        (METRES, {}, "give 'pixel_size'"),
        (TALL[:0], {}, "50x0"),
        (TALL[0], {}, r"the shape \(50,\)"),
        (np.zeros((3, 20, 20)), {}, "20 channels"),
        (np.broadcast_to(np.uint8(0), (1, 2**33)), {}, "the image"),
        (TALL.astype(complex), {}, "complex128 is no real number"),
        ("heights.png", {}, "no real number"),
        (None, {}, "no real number"),
    ],
)
def test_bad_input_is_an_error(array, options, message):
    with pytest.raises(normbake.Error, match=message):
        normbake.planar(array, **options)


def test_a_result_beyond_all_memory_is_an_error():
    with pytest.raises(normbake.Error, match="memory"):
        normbake.planar(np.broadcast_to(np.uint8(0), (2**22, 2**22)), memory=10**18)


def test_a_warning_points_at_the_caller():
    with pytest.warns(normbake.BakeWarning, match="times as steep") as caught:
        normbake.planar(METRES, pixel_size=30, amplitude="5%")
    assert caught[0].filename == __file__


def test_functions_describe_themselves_and_can_be_pickled():
    assert {"amplitude", "map", "origin", "out"} <= set(inspect.signature(normbake.planar).parameters)
    assert "raw_size" not in inspect.signature(normbake.planar).parameters
    assert "The window's radius in pixels." in normbake.centroid.__doc__
    assert pickle.loads(pickle.dumps(normbake.planar)) is normbake.planar

import itertools

import numpy as np
import pytest

import normbake
from support import assert_same, terrain

HEIGHTS = terrain(230, 250)


def coast():
    """Whether its zeros are fills shows only where a cliff lies beside them, which may be across a cut."""
    metres = 1000 + 100 * HEIGHTS
    metres[:, 100:120] = 0
    metres[:, 120:] = metres[:, :100].max()
    metres[:, 126:128] = 300
    metres[70:80, 30:40] = -9999
    return metres


def in_pieces(kernel, array, cuts, **options):
    halo = normbake.halo(kernel, **options)
    shape = array.shape[:2]
    rows = []
    for top, bottom in itertools.pairwise([0, *cuts[0], shape[0]]):
        rows.append([])
        for left, right in itertools.pairwise([0, *cuts[1], shape[1]]):
            y, x = max(0, top - halo), max(0, left - halo)
            window = np.s_[y : bottom + halo, x : right + halo]
            own = {key: value[window] if isinstance(value, np.ndarray) else value for key, value in options.items()}
            piece = getattr(normbake, kernel)(array[window], origin=(y, x), shape=shape, **own)
            rows[-1].append(piece[top - y : bottom - y, left - x : right - x])
    return np.concatenate([np.concatenate(row, axis=1) for row in rows])


GRID = ([75, 141], [101, 187])
BANDS = ([75, 141], [])


@pytest.mark.parametrize(
    ("kernel", "array", "cuts", "options"),
    [
        ("planar", HEIGHTS, GRID, {"nodata": "none"}),
        ("planar", HEIGHTS, GRID, {"nodata": "none", "amplitude": "40%", "blur": 9, "edge": "mirror"}),
        ("planar", HEIGHTS, GRID, {"nodata": "none", "detail": "0:1,12:2", "map": "curvature", "amplitude": 9000}),
        ("planar", HEIGHTS, GRID, {"nodata": "none", "map": "bent-normal", "amplitude": 30, "blur": 1}),
        ("planar", HEIGHTS, GRID, {"map": ["roughness", "occlusion"], "roughness": HEIGHTS[::-1], "depth": 8}),
        ("planar", HEIGHTS, BANDS, {"nodata": "none", "edge": ("wrap", "clamp"), "map": "occlusion"}),
        ("planar", np.ma.masked_greater(HEIGHTS, 0.8), GRID, {"nodata": "none", "blur": 6}),
        ("planar", coast(), GRID, {"pixel_size": 10, "alpha": "mask"}),
        ("planar", np.dstack([HEIGHTS, 1 - HEIGHTS]), GRID, {"channel": "a", "nodata": "none"}),
        ("spherical", HEIGHTS, BANDS, {"nodata": "none", "amplitude": "5%", "blur": 2}),
        ("spherical", 1e6 + 9000 * HEIGHTS, BANDS, {"radius": 1e6}),
        ("centroid", HEIGHTS > 0.8, GRID, {"radius": 9, "solid": "light", "edge": "solid"}),
        ("convert", normbake.planar(HEIGHTS), GRID, {"input_convention": "opengl", "map": "curvature"}),
    ],
)
def test_pieces_equal_the_whole(kernel, array, cuts, options):
    assert_same(in_pieces(kernel, array, cuts, **options), getattr(normbake, kernel)(array, **options))


def test_the_halo_is_what_a_bake_reads():
    assert normbake.halo(nodata="none") == 1
    assert normbake.halo(nodata="none", blur=2, map="curvature") == 4 * 2 + 1 + 1
    assert normbake.halo() == 40
    assert normbake.halo("centroid", radius=7) == 7
    assert normbake.halo("convert") == 0
    with pytest.raises(normbake.Error, match="unknown kernel 'plane'"):
        normbake.halo("plane")


def test_a_piece_of_the_largest_surface_costs_no_more():
    piece = normbake.planar(coast(), pixel_size=10, origin=(2**21, 2**21), shape=(2**22, 2**22))
    assert_same(piece[40:-40, 40:-40], normbake.planar(coast(), pixel_size=10)[40:-40, 40:-40])


@pytest.mark.parametrize(
    ("kernel", "array", "options", "message"),
    [
        ("planar", HEIGHTS, {"tilt": 20}, "give 'amplitude'"),
        ("planar", HEIGHTS, {"resize": 400}, "'resize'"),
        ("planar", HEIGHTS, {"flip_y": True}, "'flip_y'"),
        ("planar", HEIGHTS, {"edge": "wrap"}, "the far side"),
        ("planar", np.dstack([HEIGHTS] * 3), {}, "give 'channel'"),
        ("planar", np.dstack([HEIGHTS] * 4), {"channel": "r"}, "give 'nodata'"),
        ("spherical", HEIGHTS, {}, "whole rows"),
        ("centroid", HEIGHTS, {}, "give 'solid'"),
        ("convert", normbake.planar(HEIGHTS), {}, "give 'input_convention'"),
        ("planar", HEIGHTS, {"origin": (-1, 0)}, "leave the surface"),
        ("planar", HEIGHTS, {"origin": (0, 251)}, "leave the surface"),
        ("planar", HEIGHTS, {"origin": (0.5, 0)}, "two whole numbers"),
        ("planar", HEIGHTS, {"shape": None}, "give both"),
    ],
)
def test_what_cannot_equal_the_whole_is_refused(kernel, array, options, message):
    with pytest.raises(normbake.Error, match=message):
        getattr(normbake, kernel)(array, **{"origin": (0, 0), "shape": (500, 500), **options})


def test_a_piece_that_is_the_whole_may_do_anything():
    options = {"tilt": 20, "edge": "wrap", "resize": 100}
    placed = normbake.planar(HEIGHTS, origin=(0, 0), shape=HEIGHTS.shape, **options)
    assert_same(placed, normbake.planar(HEIGHTS, **options))

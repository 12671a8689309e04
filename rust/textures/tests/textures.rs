use std::collections::HashSet;

use strata_textures::SIZE;
use strata_textures::Texture::{self, *};

/// The textures that cover whole landscapes, and have no border of their own.
const NATURAL: [Texture; 9] = [Stone, Dirt, GrassTop, Sand, Gravel, Snow, Water, LogSide, Leaves];

fn pixels(texture: Texture) -> Vec<[u8; 4]> {
    texture.paint().as_chunks().0.to_vec()
}

/// The summed colour step from each of the lines to the next; the last one is across the seam.
fn steps_between_lines(pixel: impl Fn(usize, usize) -> [u8; 4]) -> Vec<u32> {
    let step = |a: [u8; 4], b: [u8; 4]| {
        (0..3).map(|channel| u32::from(a[channel].abs_diff(b[channel]))).sum::<u32>()
    };
    (0..SIZE)
        .map(|line| (0..SIZE).map(|along| step(pixel(line, along), pixel((line + 1) % SIZE, along))).sum())
        .collect()
}

fn assert_seam_is_hidden(texture: Texture, steps: &[u32]) {
    let (seam, inside) = steps.split_last().unwrap();
    let harshest = inside.iter().max().unwrap();
    assert!(seam * 10 <= harshest * 11, "{texture:?}: {seam} at the seam, at most {harshest} inside");
}

#[test]
fn textures_are_full_size_distinct_and_repeatable() {
    let mut seen = HashSet::new();
    for texture in Texture::ALL {
        let bytes = texture.paint();
        assert_eq!(bytes.len(), SIZE * SIZE * 4, "{texture:?}");
        assert_eq!(bytes, texture.paint(), "{texture:?}");
        assert!(seen.insert(bytes), "{texture:?} repeats another texture");
    }
}

#[test]
fn only_water_plants_and_glass_let_light_through() {
    for texture in Texture::ALL {
        let is_opaque = pixels(texture).iter().all(|pixel| pixel[3] == 255);
        let is_foliage = matches!(texture, Leaves | BirchLeaves | Needles | AutumnLeaves | Blossom);
        let is_plant = matches!(texture, TallGrass | Fern | DryTuft | Reeds | Poppy | Buttercup | Cornflower);
        assert_eq!(
            is_opaque,
            !(is_foliage || is_plant || matches!(texture, Water | WhiteWater | Glass | Window | Wheat)),
            "{texture:?}"
        );
    }
}

#[test]
fn leaves_are_a_cut_out_that_is_green_under_its_holes() {
    let leaves = pixels(Leaves);
    for &[red, green, blue, alpha] in &leaves {
        assert!(matches!(alpha, 0 | 255));
        assert!(green > red && green > blue);
    }
    let percent_covered = leaves.iter().filter(|pixel| pixel[3] == 255).count() * 100 / leaves.len();
    assert!((75..=85).contains(&percent_covered), "{percent_covered}% covered");
}

#[test]
fn water_is_translucent() {
    assert!(pixels(Water).iter().all(|pixel| (200..=240).contains(&pixel[3])));
}

#[test]
fn glass_has_a_solid_frame_and_a_faint_pane() {
    for (index, [.., alpha]) in pixels(Glass).into_iter().enumerate() {
        let is_frame = [index % SIZE, index / SIZE].iter().any(|at| !(2..SIZE - 2).contains(at));
        assert!(if is_frame { alpha > 220 } else { (1..128).contains(&alpha) }, "pixel {index}: {alpha}");
    }
}

#[test]
fn grass_side_is_turf_above_the_same_dirt() {
    let side = pixels(GrassSide);
    assert!(side[..SIZE * SIZE / 2].iter().all(|[red, green, ..]| green > red));
    assert_eq!(side[SIZE * (SIZE - 2)..], pixels(Dirt)[SIZE * (SIZE - 2)..]);
}

#[test]
fn seams_are_no_harsher_than_the_inside() {
    for texture in NATURAL.into_iter().chain([Cobblestone, GrassSide]) {
        let image = pixels(texture);
        assert_seam_is_hidden(texture, &steps_between_lines(|x, y| image[y * SIZE + x]));
        if texture != GrassSide {
            assert_seam_is_hidden(texture, &steps_between_lines(|y, x| image[y * SIZE + x]));
        }
    }
}

#[test]
fn natural_textures_are_even_from_afar() {
    const HALF: usize = SIZE / 2;
    for texture in NATURAL {
        let mut quarters = [0; 4];
        for (index, [_, green, ..]) in pixels(texture).into_iter().enumerate() {
            quarters[index / SIZE / HALF * 2 + index % SIZE / HALF] += usize::from(green);
        }
        let spread = (quarters.iter().max().unwrap() - quarters.iter().min().unwrap()) / (HALF * HALF);
        assert!(spread <= 4, "{texture:?}: its quarters differ by {spread} levels");
    }
}

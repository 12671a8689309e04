mod support;

use support::*;

/// Two rows of houses of 24 m along a main road, and among them one of this height.
fn town(height: &str) -> World {
    let house = |x: i32, z: i32| rectangle("building", [x, z, x + 40, z + 40], &[]);
    let rows = (0..9).flat_map(|x| [60, 110, 160, 240, 290, 340].map(|z| (44 * x, z)));
    let height_at = |place| if place == (176, 160) { height } else { "24" };
    let houses = rows.map(|(x, z)| house(x, z).with("render_height", height_at((x, z))));
    let road = line("transportation", [0, 220], [400, 220], &[("class", "primary")]);
    World::of(&houses.chain([road]).collect::<Vec<_>>())
}

#[test]
fn a_placeholder_height_gives_way_to_that_of_the_neighbours() {
    assert!((24..=33).contains(&town("3.66").height(196, 180)));
    assert!((5..=8).contains(&town("5").height(196, 180)));
}

#[test]
fn a_towns_street_is_paved_up_to_the_houses_and_has_trees_and_lamps() {
    let world = town("24");
    assert_eq!([203, 210, 217].map(|z| world.top(196, z)), ["paving", "pavement", "asphalt"]);
    assert_eq!(world.top(196, 155), "grass");
    let count = |y: i32, block: &str| {
        (128..256)
            .flat_map(|x| (200..240).map(move |z| (x, z)))
            .filter(|&(x, z)| world.block(x, y, z) == block)
            .count()
    };
    assert_eq!((count(5, "street_lamp"), count(0, "log")), (8, 16));
}

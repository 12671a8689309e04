//! One vocabulary for Mapbox Streets, OpenMapTiles, Protomaps and Shortbread.
//!
//! Where two of them use a word, they mean the same by it, so a tile need not say which it follows.

use super::tags::{Key, Tags};
use super::{Cover, Kind, Level, Road, Storeys, Water, Way};

/// Taller than anything built.
const MAX_BUILDING_METRES: f32 = 1100.0;
/// What makers of OpenMapTiles write where no height is known.
const STAND_IN_METRES: [f32; 2] = [5.0, 3.66];

#[derive(Clone, Copy, PartialEq)]
pub enum Geometry {
    Point,
    Line,
    Area,
}

#[derive(Clone, Copy)]
pub enum Theme {
    Buildings,
    Ways,
    Sea,
    Water,
    LandUse,
    LandCover,
    Piers,
    Contours,
    Names,
}

pub fn theme_of(layer: &str) -> Option<Theme> {
    Some(match layer {
        "building" | "buildings" => Theme::Buildings,
        "road" | "roads" | "transportation" | "streets" | "street_polygons" | "aeroway" | "transit" => {
            Theme::Ways
        }
        "ocean" => Theme::Sea,
        "water" | "waterway" | "water_polygons" | "water_lines" => Theme::Water,
        "landuse" | "landuse_overlay" | "land" | "sites" | "natural" => Theme::LandUse,
        "landcover" => Theme::LandCover,
        "pier_lines" | "pier_polygons" => Theme::Piers,
        "contour" | "contours" => Theme::Contours,
        "poi"
        | "pois"
        | "poi_label"
        | "tree"
        | "trees"
        | "water_name"
        | "water_label"
        | "natural_label"
        | "water_polygons_labels"
        | "transportation_name"
        | "road_label"
        | "street_labels" => Theme::Names,
        _ => return None,
    })
}

pub fn holds_contours(layer: &str) -> bool {
    matches!(theme_of(layer), Some(Theme::Contours))
}

/// Of the class of an area of water.
pub fn is_flowing(class: &str) -> bool {
    class == "riverbank" || stream_metres(class).is_some()
}

/// `None` for what is not drawn or named.
pub fn kind_of(theme: Theme, geometry: Geometry, tags: &Tags) -> Option<Kind> {
    let words = [tags.text(Key::Subclass), tags.text(Key::Class)];
    let is_named = tags.has(Key::Name) || tags.has(Key::LatinName);
    let cover = |cover| Kind::Cover { cover, is_broad: false };
    match (theme, geometry) {
        (Theme::Buildings, Geometry::Area) => building(tags),
        (Theme::Ways, Geometry::Line) => way(words, tags).map(Kind::Way),
        (Theme::Ways, Geometry::Area) if level(tags) == Level::Ground && !tags.is_set(Key::Indoor) => {
            words.into_iter().find_map(paved_area).map(cover)
        }
        (Theme::Sea, Geometry::Area) => Some(Kind::Water(Water::Sea)),
        (Theme::Water, Geometry::Area) if words.contains(&"glacier") => Some(cover(Cover::Ice)),
        (Theme::Water, Geometry::Area) if level(tags) != Level::Tunnel => Some(Kind::Water(water(words))),
        (Theme::Water, Geometry::Line) if level(tags) == Level::Ground && !tags.is_set(Key::Intermittent) => {
            words.into_iter().find_map(stream_metres).map(|metres| Kind::Stream { metres })
        }
        (Theme::LandUse, Geometry::Area) => land(words, tags).map(cover),
        (Theme::LandCover, Geometry::Area) => {
            land(words, tags).map(|cover| Kind::Cover { cover, is_broad: !tags.has(Key::Subclass) })
        }
        (Theme::Piers, Geometry::Area) => Some(cover(Cover::Pier)),
        (Theme::Piers, Geometry::Line) => {
            Some(Kind::Way(Way { road: Road::Pier, level: Level::Ground, is_one_way: false }))
        }
        (Theme::Contours, Geometry::Line | Geometry::Area) => {
            let metres = tags.number(Key::Elevation).or_else(|| tags.number(Key::Height))?;
            (metres.abs() < 12_000.0).then_some(Kind::Contour { metres, is_area: geometry == Geometry::Area })
        }
        (_, Geometry::Point) if words.contains(&"tree") => Some(Kind::Tree),
        (Theme::Names | Theme::Water, Geometry::Point) if is_named => Some(Kind::PlaceName),
        (Theme::Names, Geometry::Line) if is_named => Some(Kind::StreetName),
        _ => None,
    }
}

fn building(tags: &Tags) -> Option<Kind> {
    let rendered = tags.number(Key::RenderHeight);
    let top = tags
        .number(Key::Height)
        .or(rendered)
        .filter(|&metres| metres > 0.0)
        .map(|top| top.min(MAX_BUILDING_METRES));
    let bottom =
        tags.number(Key::MinHeight).filter(|&bottom| top.is_some_and(|top| (0.0..top).contains(&bottom)));
    // The outline of a building that is drawn from its parts, or one under the ground.
    let is_hidden = tags.is_set(Key::Hidden)
        || tags.has(Key::Extrude) && !tags.is_set(Key::Extrude)
        || top.is_none() && tags.number(Key::Layer).is_some_and(|layer| layer < 0.0);
    let (bottom, is_part) = (bottom.unwrap_or(0.0), tags.text(Key::Class) == "building_part");
    let is_stand_in = bottom == 0.0 && rendered.is_some_and(|metres| STAND_IN_METRES.contains(&metres));
    (!is_hidden).then_some(Kind::Building(Storeys { bottom, top, is_stand_in, is_part }))
}

fn level(tags: &Tags) -> Level {
    match tags.text(Key::Structure) {
        "tunnel" => Level::Tunnel,
        "bridge" => Level::Bridge,
        _ if tags.is_set(Key::Tunnel) => Level::Tunnel,
        _ if tags.is_set(Key::Bridge) => Level::Bridge,
        _ => Level::Ground,
    }
}

fn way(words: [&str; 2], tags: &Tags) -> Option<Way> {
    let level = level(tags);
    let is_indoors = tags.is_set(Key::Indoor)
        || matches!(words[0], "corridor" | "elevator")
        || level == Level::Tunnel && (words.contains(&"steps") || words.contains(&"platform"));
    let is_gone = matches!(words[0], "abandoned" | "razed" | "disused" | "proposed" | "construction");
    let road = words.into_iter().find_map(road).filter(|_| !is_indoors && !is_gone)?;
    let is_link = tags.is_set(Key::Link) || words.iter().any(|word| word.ends_with("link"));
    // Off the ground, these have no street to lie in.
    let road = match road {
        Road::Tramway if level != Level::Ground => Road::Railway,
        Road::Crossing if level != Level::Ground => Road::Footway,
        other => other,
    };
    Some(Way { road, level, is_one_way: is_link || tags.is_set(Key::OneWay) })
}

fn road(word: &str) -> Option<Road> {
    Some(match word.trim_end_matches("_link") {
        "motorway" | "highway" => Road::Motorway,
        "trunk" | "primary" | "major_road" => Road::Primary,
        "secondary" | "medium_road" => Road::Secondary,
        "tertiary" | "raceway" => Road::Tertiary,
        "street" | "street_limited" | "minor" | "minor_road" | "residential" | "unclassified"
        | "living_street" | "link" | "busway" | "road" => Road::Street,
        "service" | "driveway" | "parking_aisle" | "alley" => Road::Service,
        "pedestrian" => Road::Pedestrian,
        "footway" | "sidewalk" | "steps" | "cycleway" | "platform" => Road::Footway,
        "crossing" => Road::Crossing,
        "path" | "bridleway" | "hiking" | "trail" => Road::Trail,
        "track" => Road::Track,
        "pier" => Road::Pier,
        "tram" => Road::Tramway,
        "rail" | "major_rail" | "minor_rail" | "service_rail" | "transit" | "subway" | "light_rail"
        | "narrow_gauge" | "funicular" | "monorail" => Road::Railway,
        "runway" => Road::Runway,
        "taxiway" => Road::Taxiway,
        _ => return None,
    })
}

fn paved_area(word: &str) -> Option<Cover> {
    Some(match word {
        "pedestrian" | "footway" | "platform" | "path" => Cover::Plaza,
        "service" | "apron" | "runway" | "taxiway" | "helipad" => Cover::Parking,
        "pier" => Cover::Pier,
        _ => return None,
    })
}

fn water(words: [&str; 2]) -> Water {
    match words {
        [_, "ocean" | "sea"] => Water::Sea,
        ["swimming_pool", _] | [_, "swimming_pool" | "fountain"] => Water::Pool,
        [_, ""] => Water::Unnamed,
        _ => Water::Inland,
    }
}

fn stream_metres(word: &str) -> Option<f32> {
    Some(match word {
        "river" => 8.0,
        "canal" => 6.0,
        "stream" => 2.0,
        "ditch" | "drain" => 1.0,
        _ => return None,
    })
}

fn land(words: [&str; 2], tags: &Tags) -> Option<Cover> {
    let is_court =
        |sport: &str| matches!(sport, "tennis" | "basketball" | "volleyball" | "padel" | "netball");
    match words.into_iter().find_map(land_named)? {
        Cover::Pitch if is_court(words[0]) || is_court(tags.text(Key::Sport)) => Some(Cover::Court),
        cover => Some(cover),
    }
}

fn land_named(word: &str) -> Option<Cover> {
    Some(match word {
        "residential" | "urban_area" => Cover::Residential,
        "commercial" | "retail" | "commercial_area" | "garages" | "bus_station" => Cover::Commercial,
        "industrial" | "railway" | "construction" | "brownfield" | "landfill" => Cover::Industrial,
        "farmland" | "farm" | "crop" | "agriculture" => Cover::Farmland,
        "meadow" | "grassland" | "heath" | "fell" | "tundra" | "greenfield" | "allotments" | "farmyard" => {
            Cover::Meadow
        }
        "pedestrian" | "platform" => Cover::Plaza,
        "park" | "garden" | "cemetery" | "grave_yard" | "zoo" | "dog_park" => Cover::Park,
        "orchard" | "vineyard" | "plant_nursery" => Cover::Orchard,
        "grass" | "village_green" | "recreation_ground" | "golf_course" => Cover::Lawn,
        "scrub" => Cover::Scrub,
        "wood" | "forest" | "mangrove" => Cover::Forest,
        "wetland" | "marsh" | "swamp" | "bog" | "wet_meadow" | "string_bog" => Cover::Wetland,
        "rock" | "bare_rock" | "scree" | "shingle" | "quarry" => Cover::Rock,
        "ice" | "glacier" | "snow" | "ice_shelf" => Cover::Ice,
        "sand" | "beach" | "dune" | "barren" => Cover::Sand,
        "parking" | "runway" | "taxiway" => Cover::Parking,
        "playground" => Cover::Playground,
        "pitch" => Cover::Pitch,
        "track" => Cover::Court,
        "pier" | "dam" => Cover::Pier,
        _ => return None,
    })
}

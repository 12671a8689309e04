//! Fills a column from its patch.

use std::ops::Range;

use glam::IVec2;
use strata_voxel::{AIR, BlockId, EDGE, ROWS, Section, Stroke, WriteVoxels};
use strata_worldgen::Canvas;

use crate::patch::{Building, Opening, Patch, Planting, Room, Stack};
use crate::style::{Role, Style, TREE_REACH};

/// Under the surface.
const SOIL_DEPTH: i32 = 3;
const DOOR_HEIGHT: i32 = 3;
const LAMP_HEIGHT: i32 = 6;
/// More than any tree has.
const TREE_HEIGHT: i32 = 28;

/// One vertical row of a column, which clips what is written to it.
struct Row<'a> {
    bottom: i32,
    ids: &'a mut [BlockId],
}

impl Row<'_> {
    #[inline]
    fn part(&mut self, ys: Range<i32>) -> &mut [BlockId] {
        let [start, end] =
            [ys.start, ys.end].map(|y| (y - self.bottom).clamp(0, self.ids.len() as i32) as usize);
        &mut self.ids[start..end.max(start)]
    }

    #[inline]
    fn fill(&mut self, ys: Range<i32>, id: BlockId) {
        self.part(ys).fill(id);
    }

    #[inline]
    fn set(&mut self, y: i32, id: BlockId) {
        if let Some(voxel) = self.ids.get_mut((y - self.bottom) as usize) {
            *voxel = id;
        }
    }
}

/// `corner` is the column's own in the patch's coordinates. Gives the range of y that its ground and buildings need.
pub fn fill(canvas: &mut Canvas, patch: &Patch, style: &Style, corner: IVec2) -> Range<i32> {
    let first = patch.window.cell(corner);
    let cells: [usize; ROWS] =
        std::array::from_fn(|row| first + row / 16 * patch.window.side as usize + row % 16);
    let is_near = |tree: &&Planting| {
        let offset = tree.spot - corner;
        offset.min_element() >= -TREE_REACH && offset.max_element() < EDGE + TREE_REACH
    };
    let trees = patch.trees.iter().filter(is_near);
    let (needed, lowest) = extent(patch, &cells);
    let highest =
        trees.clone().map(|tree| i32::from(tree.ground) + TREE_HEIGHT).fold(needed.end + 1, i32::max);

    let (all, rock) = (canvas.main_area().section_heights(), style.block(Role::Rock));
    let [start, end] = [lowest >> 4, (highest + EDGE - 1) >> 4].map(|y| y.clamp(all.start, all.end));
    (all.start..start).for_each(|y| canvas.paint(canvas.column().section(y), Stroke::Whole, rock));
    let (bottom, height) = (start * EDGE, (end - start) as usize * EDGE as usize);
    let mut ids = vec![AIR; ROWS * height];
    for (row, cell) in cells.into_iter().enumerate() {
        let mut earlier = [1, 16].into_iter().filter_map(|back| row.checked_sub(back));
        match earlier.find(|&twin| patch.cells[cells[twin]] == patch.cells[cell]) {
            Some(twin) => ids.copy_within(twin * height..(twin + 1) * height, row * height),
            None => {
                fill_row(&mut Row { bottom, ids: &mut ids[row * height..][..height] }, patch, style, cell)
            }
        }
    }
    for tree in trees {
        let shape = style.tree(tree.species, tree.variant);
        for (runs, block) in [(&shape.wood, tree.trunk), (&shape.leaves, tree.leaves)] {
            for (offset, ys) in runs {
                let at = tree.spot + IVec2::from_array(*offset) - corner;
                let row = (at.x * EDGE + at.y) as usize;
                if at.min_element() >= 0 && at.max_element() < EDGE && is_open(patch.stack(cells[row])) {
                    let (mut row, foot) =
                        (Row { bottom, ids: &mut ids[row * height..][..height] }, i32::from(tree.ground));
                    let voxels = row.part(foot + ys.start..foot + ys.end).iter_mut();
                    voxels.for_each(|id| *id = if *id == AIR { block } else { *id });
                }
            }
        }
    }
    let (slices, count) = (ids.as_chunks::<16>().0, (end - start) as usize);
    for (index, y) in (start..end).enumerate() {
        let section = Section::from_rows(&std::array::from_fn(|row| slices[row * count + index]));
        canvas.lay(y, section);
    }
    needed
}

fn is_open(stack: &Stack) -> bool {
    stack.rooms[0].is_outside() && stack.deck.surface == AIR
}

/// The range of y from the lowest surface to the highest roof, and the y under which there is only rock.
fn extent(patch: &Patch, cells: &[usize; ROWS]) -> (Range<i32>, i32) {
    let (mut low, mut high, mut deepest) = (i16::MAX, i16::MIN, i16::MAX);
    for &cell in cells {
        let Stack { ground, deck, rooms, bores, .. } = patch.stack(cell);
        let top = ground.top + if ground.has_lamp { LAMP_HEIGHT as i16 } else { 0 };
        (low, high) = (low.min(ground.top), high.max(top).max(ground.water));
        high = if deck.surface == AIR { high } else { high.max(deck.top) };
        for (room, bore) in rooms.iter().zip(bores) {
            high = if room.is_outside() { high } else { high.max(room.top) };
            if bore.surface != AIR {
                (deepest, high) = (deepest.min(bore.floor), high.max(bore.floor));
            }
        }
    }
    (i32::from(low) - 1..high.into(), (i32::from(low) - SOIL_DEPTH).min(deepest.into()) - 1)
}

#[inline]
fn fill_row(row: &mut Row, patch: &Patch, style: &Style, cell: usize) {
    let &Stack { ground, rooms, deck, bores, .. } = patch.stack(cell);
    let top = i32::from(ground.top);
    row.fill(row.bottom..top - 1 - SOIL_DEPTH, style.block(Role::Rock));
    (2..2 + SOIL_DEPTH).for_each(|depth| row.set(top - depth, ground.soil));
    row.set(top - 1, ground.surface);
    row.set(top, ground.topping);
    if ground.water > ground.top {
        let (level, [falling, brink]) = (i32::from(ground.water), style.falls);
        row.fill(top..level, style.block(Role::Water));
        if ground.fall > 0 {
            row.fill(level - i32::from(ground.fall)..level - 1, falling);
            row.set(level - 1, brink);
        }
    } else if ground.has_lamp && style.block(Role::LampPost) != AIR {
        row.fill(top..top + LAMP_HEIGHT - 1, style.block(Role::LampPost));
        row.set(top + LAMP_HEIGHT - 1, style.block(Role::Lamp));
    }
    for room in rooms {
        if let Some(building) = room.building(&patch.buildings) {
            fill_room(row, room, building, style, top);
        }
    }
    for bore in bores.into_iter().filter(|bore| bore.surface != AIR) {
        let (floor, ceiling) = (i32::from(bore.floor), i32::from(bore.ceiling));
        // A passage leaves the roof of a low building on.
        let room = rooms[0];
        let ceiling = if room.is_outside() { ceiling } else { ceiling.min(i32::from(room.top) - 1) };
        row.fill(floor..ceiling, AIR);
        row.set(floor - 1, bore.surface);
        row.set(floor, bore.topping);
        if bore.is_lit {
            row.set(ceiling, style.block(Role::TunnelLight));
        }
    }
    if deck.surface != AIR {
        let top = i32::from(deck.top);
        row.fill(deck.bottom.into()..top - 1, style.block(Role::Bridge));
        row.set(top - 1, deck.surface);
        row.set(top, deck.topping);
    }
}

#[inline]
fn fill_room(row: &mut Row, room: Room, building: &Building, style: &Style, ground: i32) {
    let [base, storey, eaves] = [building.base, building.storey, building.eaves].map(i32::from);
    let (bottom, top, open_from) =
        (i32::from(room.bottom).max(ground), i32::from(room.top), i32::from(room.open_from));
    // The first y of each storey. The floor of the next lies in its last.
    let storeys = (base..eaves).step_by(storey as usize);
    let ceilings = storeys.clone().map(|y| y + storey - 1).filter(|y| (bottom..eaves - 2).contains(y));
    if room.opening == Opening::Inside {
        ceilings.for_each(|y| row.set(y, style.block(Role::Floor)));
        if building.bottom > building.base {
            row.set(bottom, building.wall);
        }
    } else {
        row.fill(bottom..eaves, building.wall);
        ceilings.filter(|&y| y >= open_from).for_each(|y| row.set(y, building.trim));
        let glazed = match room.opening {
            Opening::Blank => 0,
            Opening::ShopWindow => 1,
            _ => usize::MAX,
        };
        for y in storeys.filter(|&y| y + 1 >= open_from.max(bottom)).take(glazed) {
            row.fill(y + 1..(y + storey - 1).min(eaves - 1), building.window);
        }
        if room.opening == Opening::Door {
            let sill = open_from.max(base + (open_from + 1 - base) / storey * storey);
            row.fill(sill..(sill + DOOR_HEIGHT).min(eaves), style.block(Role::Door));
        }
    }
    row.fill(eaves.max(bottom).min(top - 1)..top, building.roof);
    if building.is_flat && room.opening != Opening::Inside && open_from < eaves {
        row.fill(top - 1..top + 1, building.wall);
    } else if building.is_townhouse
        && room.opening == Opening::Window
        && top == eaves + 1
        && open_from < eaves
    {
        // A dormer.
        row.set(eaves, building.window);
        row.set(top, building.roof);
    }
}

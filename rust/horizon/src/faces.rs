//! Turns a grid of cells into the quads of a closed solid.

use glam::{IVec2, IVec3};
use strata_mesher::{FarFace, Quad};
use strata_voxel::{AIR, BlockId, Face};

use crate::cell::{Cell, Span};

/// Its rows and columns may differ in width.
pub(crate) struct Grid {
    /// The borders along x and along z.
    lines: [Vec<i32>; 2],
    /// With a frame of empty cells, and z counting fastest.
    cells: Vec<Cell>,
    stride: usize,
}

/// A piece of wall that may go on along the next cell.
#[derive(Clone, Copy, Default)]
struct Run {
    span: Span,
    start: i32,
}

impl Grid {
    /// `cell_at` is asked for the low corner of each.
    pub fn new(lines: [Vec<i32>; 2], cell_at: impl Fn(IVec2) -> Cell) -> Self {
        let ([xs, zs], stride) = (&lines, lines[1].len() + 1);
        let mut cells = vec![Cell::default(); (xs.len() + 1) * stride];
        for (row, &x) in cells.chunks_mut(stride).skip(1).zip(&xs[..xs.len() - 1]) {
            row[1..stride - 1].iter_mut().zip(zs).for_each(|(cell, &z)| *cell = cell_at(IVec2::new(x, z)));
        }
        Self { lines, cells, stride }
    }

    pub fn add_quads(&self, quads: &mut Vec<Quad>) {
        for slot in (0..3).filter(|&slot| self.cells.iter().any(|cell| !cell.0[slot].is_empty())) {
            let touches = |cell: &Cell, test: &dyn Fn(&Span) -> bool| {
                cell.0.iter().any(|other| !other.is_empty() && test(other))
            };
            self.add_levels(Face::Up, quads, |cell| {
                let span = cell.0[slot];
                (!span.is_empty() && !touches(cell, &|other| other.bottom == span.top))
                    .then_some((span.top, span.block))
            });
            if slot > 0 {
                self.add_levels(Face::Down, quads, |cell| {
                    let span = cell.0[slot];
                    let is_open = !span.is_empty() && !touches(cell, &|other| other.top == span.bottom);
                    is_open.then_some((span.bottom, span.block))
                });
            }
            Face::SIDES.into_iter().for_each(|face| self.add_walls(face, slot, quads));
        }
    }

    /// Merges the cells for which `level` gives the same height and block.
    fn add_levels(&self, face: Face, quads: &mut Vec<Quad>, level: impl Fn(&Cell) -> Option<(i16, BlockId)>) {
        let ([xs, zs], stride) = (&self.lines, self.stride);
        let key = |cell| level(cell).map_or(0, |(y, block)| u32::from(y as u16) << 16 | u32::from(block));
        let mut keys: Vec<u32> = self.cells.iter().map(key).collect();
        for (x, z) in (0..xs.len() - 1).flat_map(|x| (0..zs.len() - 1).map(move |z| (x, z))) {
            let (first, mut rows) = ((x + 1) * stride + z + 1, 0);
            let key = keys[first];
            if key as BlockId == AIR {
                continue;
            }
            // The frame ends both searches.
            let length = keys[first..].iter().take_while(|&&other| other == key).count();
            while let Some(row) = Some(&mut keys[first + rows * stride..][..length])
                .filter(|row| row.iter().all(|&other| other == key))
            {
                row.fill(0);
                rows += 1;
            }
            let corner = IVec3::new(xs[x], i32::from((key >> 16) as i16), zs[z]);
            let size = [xs[x + rows] - xs[x], zs[z + length] - zs[z]];
            quads.push(FarFace { corner, face, size, block: key as BlockId }.into());
        }
    }

    fn add_walls(&self, face: Face, slot: usize, quads: &mut Vec<Quad>) {
        let (across, along) = (face.axis() / 2, 1 - face.axis() / 2);
        let (strides, is_positive) = ([self.stride, 1], face as usize & 1);
        let mut runs = [Run::default(); 4];
        for (row, &plane) in
            self.lines[across][is_positive..][..self.lines[across].len() - 1].iter().enumerate()
        {
            let mut has_runs = false;
            // The last line is that of the frame, which ends every run.
            for (index, &position) in self.lines[along].iter().enumerate() {
                let at = (row + 1) * strides[across] + (index + 1) * strides[along];
                let beside =
                    &self.cells[if is_positive == 1 { at + strides[across] } else { at - strides[across] }];
                let (own, level) = (self.cells[at].0[slot], beside.0[slot]);
                let may_show = !own.is_empty() & ((own.top > level.top) | (own.bottom < level.bottom));
                if !(std::mem::replace(&mut has_runs, may_show) | may_show) {
                    continue;
                }
                let pieces = if may_show { uncovered(own, beside) } else { [Span::default(); 4] };
                for (run, piece) in runs.iter_mut().zip(pieces).filter(|(run, piece)| run.span != *piece) {
                    let Run { span, start } = std::mem::replace(run, Run { span: piece, start: position });
                    if !span.is_empty() {
                        let [x, z] = if across == 0 { [plane, start] } else { [start, plane] };
                        let size = [i32::from(span.top) - i32::from(span.bottom), position - start];
                        let corner = IVec3::new(x, span.bottom.into(), z);
                        quads.push(FarFace { corner, face, size, block: span.block }.into());
                    }
                }
            }
        }
    }
}

/// The parts of `span` that none of the cell's spans lies against. Some are empty.
#[inline(always)]
fn uncovered(mut span: Span, beside: &Cell) -> [Span; 4] {
    let mut pieces = [Span::default(); 4];
    let or_none = |piece: Span| if piece.is_empty() { Span::default() } else { piece };
    for (piece, other) in pieces.iter_mut().zip(beside.0) {
        if !other.is_empty() {
            *piece = or_none(Span { top: span.top.min(other.bottom), ..span });
            span.bottom = span.bottom.max(other.top);
        }
    }
    pieces[3] = or_none(span);
    pieces
}

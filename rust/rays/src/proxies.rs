//! Coarse stand-ins for meshes, and how to find and rasterize those in an area.

use std::sync::Arc;

use glam::{Affine3A, IVec2, IVec3, Vec2, Vec3, Vec3Swizzles};
use rustc_hash::{FxHashMap, FxHashSet};
use strata_voxel::VoxelBox;

/// The finest squares of the index are a column wide.
const LOWEST_TIER: i32 = 4;
/// In one column or patch. Smaller ones are left out.
const MOST_AT_ONCE: usize = 256;
/// Half a diagonal, in voxels. A smaller mesh would look larger than it is, and a larger one is no scenery.
const RADII: std::ops::Range<f32> = 0.7..1e6;

/// A triangle, wound clockwise.
#[derive(Clone, Copy, Debug)]
pub struct Facet {
    pub corners: [Vec3; 3],
    /// In 5, 6 and 5 bits of sRGB, red highest.
    pub color: u16,
}

#[derive(Clone)]
pub struct Proxy {
    pub facets: Arc<[Facet]>,
    /// Around the facets: a centre and a radius.
    pub sphere: (Vec3, f32),
    /// Into voxels from `origin`.
    pub transform: Affine3A,
    pub origin: IVec3,
}

pub(crate) struct PlacedFacet {
    pub normal: Vec3,
    pub color: u16,
}

impl PartialEq for Proxy {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.facets, &other.facets)
            && (self.transform, self.origin) == (other.transform, other.origin)
    }
}

impl Proxy {
    fn radius(&self) -> f32 {
        let axes = self.transform.matrix3;
        self.sphere.1 * axes.x_axis.length().max(axes.y_axis.length()).max(axes.z_axis.length())
    }

    fn centre(&self) -> IVec3 {
        let centre = self.origin.saturating_add(self.transform.transform_point3(self.sphere.0).as_ivec3());
        centre.clamp(VoxelBox::WORLD.min, VoxelBox::WORLD.max)
    }

    pub(crate) fn area(&self) -> VoxelBox {
        VoxelBox { min: self.centre(), max: self.centre() }.grown(self.radius() as i32 + 2)
    }

    /// That of the largest cells that it shows in.
    pub(crate) fn level(&self) -> i32 {
        ((2.0 * self.radius()) as i32).max(1).ilog2() as i32
    }

    /// Its square of the index is at least as wide as it is.
    fn key(&self) -> (i32, IVec2) {
        let tier = (self.level() + 1).max(LOWEST_TIER);
        (tier, self.centre().xz() >> tier)
    }

    /// Calls `visit` wherever a line along `axis` through the middle of a cell crosses a facet. Cells are `size` wide
    /// and count from `corner` up to `end`, over the two other axes. The depth counts cells too.
    pub(crate) fn scan(
        &self,
        corner: IVec3,
        size: i32,
        axis: usize,
        end: IVec2,
        mut visit: impl FnMut(IVec2, f32, &PlacedFacet),
    ) {
        let offset = (self.origin.as_dvec3() - corner.as_dvec3()).as_vec3();
        let facing = self.transform.matrix3.determinant().signum();
        for facet in self.facets.iter() {
            let corners =
                facet.corners.map(|at| (self.transform.transform_point3(at) + offset) / size as f32);
            let [a, b, c] = corners.map(|at| [at.yz(), at.xz(), at.xy()][axis]);
            let [low, high] =
                [a.min(b).min(c), a.max(b).max(c)].map(|at| at.round().as_ivec2().clamp(IVec2::ZERO, end));
            let area = (b - a).perp_dot(c - a);
            if low.cmpge(high).any() || !area.is_normal() {
                continue;
            }
            let normal =
                (corners[2] - corners[0]).cross(corners[1] - corners[0]).normalize_or_zero() * facing;
            let (placed, depths) =
                (PlacedFacet { normal, color: facet.color }, Vec3::from(corners.map(|at| at[axis])));
            for at in (low.y..high.y).flat_map(|v| (low.x..high.x).map(move |u| IVec2::new(u, v))) {
                let side = |from: Vec2, to: Vec2| (to - from).perp_dot(at.as_vec2() + 0.5 - from);
                let weights = Vec3::new(side(b, c), side(c, a), side(a, b)) / area;
                if weights.min_element() > -1e-4 {
                    visit(at, weights.dot(depths), &placed);
                }
            }
        }
    }
}

/// A loose quadtree.
#[derive(Default)]
pub(crate) struct Proxies {
    by_number: FxHashMap<u32, Proxy>,
    squares: FxHashMap<(i32, IVec2), FxHashSet<u32>>,
    /// A bit for each tier that was ever used.
    tiers: u32,
}

impl Proxies {
    /// Returns the area and the level of what went, and of what came.
    pub fn set(
        &mut self,
        number: u32,
        proxy: Option<Proxy>,
    ) -> impl Iterator<Item = (VoxelBox, i32)> + use<> {
        let new = proxy.filter(|proxy| RADII.contains(&proxy.radius()));
        if self.by_number.get(&number) == new.as_ref() {
            return [None, None].into_iter().flatten();
        }
        let old = self.by_number.remove(&number);
        if let Some(key) = old.as_ref().map(Proxy::key)
            && self.squares.get_mut(&key).is_some_and(|numbers| numbers.remove(&number) && numbers.is_empty())
        {
            self.squares.remove(&key);
        }
        let changes = [&old, &new].map(|proxy| proxy.as_ref().map(|proxy| (proxy.area(), proxy.level())));
        if let Some(proxy) = new {
            self.tiers |= 1 << proxy.key().0;
            self.squares.entry(proxy.key()).or_default().insert(number);
            self.by_number.insert(number, proxy);
        }
        changes.into_iter().flatten()
    }

    /// Those over `area`, at any height, that show in cells of this level.
    pub fn over(&self, area: VoxelBox, level: i32) -> Vec<&Proxy> {
        let tall = VoxelBox {
            min: area.min.with_y(VoxelBox::WORLD.min.y),
            max: area.max.with_y(VoxelBox::WORLD.max.y),
        };
        let keys = (level + 1..32).filter(|tier| self.tiers >> tier & 1 == 1).flat_map(|tier| {
            let margin = (1 << (tier - 1)) + 2;
            let [low, high]: [IVec3; 2] = [area.min - margin, area.max + margin].map(|corner| corner >> tier);
            (low.x..=high.x).flat_map(move |x| (low.z..=high.z).map(move |z| (tier, IVec2::new(x, z))))
        });
        let near =
            keys.filter_map(|key| self.squares.get(&key)).flatten().map(|number| &self.by_number[number]);
        let mut found: Vec<_> = near
            .filter(|proxy| proxy.level() >= level && !proxy.area().intersection(tall).is_empty())
            .collect();
        if found.len() > MOST_AT_ONCE {
            found.select_nth_unstable_by(MOST_AT_ONCE, |a, b| b.radius().total_cmp(&a.radius()));
            found.truncate(MOST_AT_ONCE);
        }
        found
    }
}

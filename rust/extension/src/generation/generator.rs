use std::ops::Range;
use std::sync::Arc;

use godot::obj::Bounds;
use godot::obj::bounds::DeclUser;
use godot::prelude::*;
use parking_lot::Mutex;
use strata_landscape::biomes::BiomeSettings;
use strata_landscape::{DEFAULT_HEIGHTS, Ground, Land};
use strata_maps::Fit;
use strata_voxel::{BlockTable, EDGE};
use strata_worldgen::{Canvas, Pass, PassError, Pipeline};

use super::biomes::VoxelPassBiomes;
use super::caves::VoxelPassCaves;
use super::continents::VoxelPassContinents;
use super::land::VoxelLand;
use super::native::{Context, NativePass};
use super::ores::VoxelPassOres;
use super::plans::{VoxelPassDungeons, VoxelPassVillages};
use super::script_pass::{METHOD, Script, ScriptPass};
use super::vegetation::VoxelPassVegetation;
use crate::collections::ResourceList;
use crate::errors::{Fallible, Report, in_range};
use crate::maps::VoxelPassMap;
use crate::resources::{replace_if_new, rewatch};
use crate::tool::VoxelTool;

/// Past this margin, the first column waits for tens of thousands of calls.
const SLOW_MARGIN: i32 = 40;

/// Generates columns in passes that reach across borders, and always gives the same world.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct VoxelGeneratorMultipass {
    #[export]
    #[var(set)]
    seed: i64,
    /// Raise it when a script's passes change what they write.
    #[export]
    #[var(set)]
    #[init(val = 1)]
    version: i64,
    /// An empty slot runs `_generate_pass`.
    #[export]
    #[var(get, set)]
    passes: PhantomVar<ResourceList<Resource>>,
    #[var(get, set)]
    pass_count: PhantomVar<i64>,
    /// The extent of each script pass. Past its end, pass 0 has 0 and the others 1.
    #[export]
    #[var(set)]
    pass_extents: PackedInt32Array,
    #[export]
    #[var(set)]
    #[init(val = -4)]
    column_base_y_blocks: i64,
    #[export(range = (1.0, 256.0))]
    #[var(set)]
    #[init(val = 16)]
    column_height_blocks: i64,
    /// For half-made columns, for each terrain.
    #[export(range = (0.0, 1024.0, or_greater))]
    #[var(set)]
    #[init(val = 64)]
    cache_mib: i64,
    /// Scripts get this very array, and may change it in place.
    #[init(val = Array::from_iter([None]))]
    slots: Array<Option<Gd<Resource>>>,
    #[init(val = vec![None])]
    watched: Vec<Option<Gd<Resource>>>,
    /// Kept while its settings stay, so that terrains and scripts plan each continent once.
    land: Mutex<Option<Arc<Land>>>,
    fit: Fit,
    base: Base<Resource>,
}

#[godot_api]
impl VoxelGeneratorMultipass {
    /// Continents with rivers, biomes, caves, ores, villages, dungeons and forests, from the blocks of the default library.
    #[func]
    pub fn create_default() -> Gd<Self> {
        let passes = [
            VoxelPassContinents::new_gd().upcast(),
            VoxelPassBiomes::create_default().upcast(),
            VoxelPassCaves::new_gd().upcast(),
            VoxelPassOres::create_default().upcast(),
            VoxelPassVillages::new_gd().upcast(),
            VoxelPassDungeons::new_gd().upcast(),
            VoxelPassVegetation::new_gd().upcast(),
        ];
        let mut resource = Self::new_gd();
        let mut generator = resource.bind_mut();
        generator.version = strata_landscape::VERSION;
        generator.column_base_y_blocks = DEFAULT_HEIGHTS.start.into();
        generator.column_height_blocks = DEFAULT_HEIGHTS.len() as i64;
        generator.set_passes(ResourceList::new(passes.into_iter().map(Some).collect()));
        drop(generator);
        resource
    }

    /// Answers questions about the continents as they are set now. Null, with an error, if there are none.
    #[func]
    fn get_land(&self) -> Option<Gd<VoxelLand>> {
        let land = || {
            let land = self.land()?.ok_or("the generator has no VoxelPassContinents")?;
            VoxelLand::of(land, self.seed as u64, self.biomes()?)
        };
        land().report("VoxelGeneratorMultipass.get_land")
    }

    /// Called on worker threads for every slot that holds no native pass.
    #[func(virtual, gd_self)]
    fn generate_pass(_this: Gd<Self>, _tool: Gd<VoxelTool>, _pass_index: i64) {}

    /// Gives what `_generate_pass` does to the surface, for the horizon. Without it, that takes real columns.
    #[func(virtual, gd_self)]
    fn sample_far(_this: Gd<Self>, _samples: Gd<super::VoxelFarSamples>, _pass_index: i64) {}

    #[func]
    fn get_pass(&self, index: i64) -> Option<Gd<Resource>> {
        self.slots.at(self.slot(index).report("VoxelGeneratorMultipass.get_pass")?)
    }

    /// Null makes the slot a script pass.
    #[func]
    pub fn set_pass(&mut self, index: i64, pass: Option<Gd<Resource>>) {
        let slot = pass.iter().try_for_each(|pass| as_native(pass).map(drop)).and_then(|()| self.slot(index));
        if let Some(slot) = slot.report("VoxelGeneratorMultipass.set_pass") {
            self.slots.set(slot, pass.as_ref());
            self.notice_changed_slots();
        }
    }

    #[func]
    fn get_pass_extent_blocks(&self, index: i64) -> i32 {
        self.slot(index)
            .report("VoxelGeneratorMultipass.get_pass_extent_blocks")
            .map_or(0, |slot| self.extent(slot))
    }

    /// How many columns a script pass reads and writes on each side. Native passes know their own reach.
    #[func]
    fn set_pass_extent_blocks(&mut self, index: i64, columns: i64) {
        let checked = self.slot(index).and_then(|slot| Ok((slot, Pipeline::check_extent(slot, columns)?)));
        if let Some((slot, columns)) = checked.report("VoxelGeneratorMultipass.set_pass_extent_blocks") {
            let extents =
                (0..self.slots.len()).map(|other| if other == slot { columns } else { self.extent(other) });
            self.set_pass_extents(extents.collect());
        }
    }

    #[func]
    fn get_pass_count(&self) -> i64 {
        self.slots.len() as i64
    }

    #[func]
    fn set_pass_count(&mut self, count: i64) {
        if let Some(count) = Pipeline::check_pass_count(count).report("VoxelGeneratorMultipass.pass_count") {
            self.slots.resize(count, Gd::null_arg());
            self.notice_changed_slots();
        }
    }

    #[func]
    fn get_passes(&self) -> ResourceList<Resource> {
        ResourceList::new(self.slots.clone())
    }

    /// Checked when a terrain uses it, since the inspector passes through unfinished lists.
    #[func]
    fn set_passes(&mut self, passes: ResourceList<Resource>) {
        if let Some(passes) = passes.elements().report("VoxelGeneratorMultipass.passes") {
            self.slots = passes.into_iter().collect();
            self.notice_changed_slots();
        }
    }

    #[func]
    fn set_column_base_y_blocks(&mut self, blocks: i64) {
        if Pipeline::check_base(blocks).report("VoxelGeneratorMultipass.column_base_y_blocks").is_some() {
            self.fit = Fit::ByHand;
            self.change(|generator| &mut generator.column_base_y_blocks, blocks);
        }
    }

    #[func]
    fn set_column_height_blocks(&mut self, blocks: i64) {
        if Pipeline::check_height(blocks).report("VoxelGeneratorMultipass.column_height_blocks").is_some() {
            self.fit = Fit::ByHand;
            self.change(|generator| &mut generator.column_height_blocks, blocks);
        }
    }

    #[func]
    fn set_seed(&mut self, seed: i64) {
        self.change(|generator| &mut generator.seed, seed);
    }

    #[func]
    fn set_version(&mut self, version: i64) {
        self.change(|generator| &mut generator.version, version);
    }

    #[func]
    fn set_pass_extents(&mut self, pass_extents: PackedInt32Array) {
        self.change(|generator| &mut generator.pass_extents, pass_extents);
    }

    #[func]
    fn set_cache_mib(&mut self, cache_mib: i64) {
        self.change(|generator| &mut generator.cache_mib, cache_mib);
    }
}

impl VoxelGeneratorMultipass {
    fn change<T: PartialEq>(&mut self, setting: fn(&mut Self) -> &mut T, value: T) {
        if replace_if_new(setting(self), value) {
            self.base_mut().emit_changed();
        }
    }

    fn slot(&self, index: i64) -> Fallible<usize> {
        let count = self.slots.len();
        let slot = usize::try_from(index).ok().filter(|&slot| slot < count);
        slot.ok_or_else(|| format!("there is no pass {index}, since pass_count is {count}").into())
    }

    fn extent(&self, slot: usize) -> i32 {
        self.pass_extents.get(slot).unwrap_or((slot > 0).into())
    }

    pub fn has_changed_slots(&self) -> bool {
        !self.slots.iter_shared().eq(self.watched.iter().cloned())
    }

    /// If the slots hold other passes than before, follows those and emits `changed`.
    pub fn notice_changed_slots(&mut self) {
        if !self.has_changed_slots() {
            return;
        }
        let old = std::mem::replace(&mut self.watched, self.slots.iter_shared().collect());
        rewatch(
            &self.to_gd().callable("emit_changed"),
            old.into_iter().flatten(),
            self.watched.iter().flatten().cloned(),
        );
        self.base_mut().emit_changed();
    }

    pub fn cache_bytes(&self) -> Fallible<usize> {
        Ok((in_range("cache_mib", self.cache_mib, 0, 1 << 16)? as usize).saturating_mul(1 << 20))
    }

    /// A snapshot for the workers.
    pub fn compile(&self, blocks: &Arc<BlockTable>) -> Fallible<Pipeline> {
        let context = Context {
            ground: Ground::new(self.seed as u64, blocks.clone(), self.land()?),
            biomes: self.biomes()?,
            fit: self.fit,
        };
        let script = self.has_script_passes().then(|| Script::new(self.to_gd().upcast(), blocks.clone()));
        let compile = |(index, slot): (usize, Option<Gd<Resource>>)| -> Fallible<Box<dyn Pass>> {
            match (slot, &script) {
                (Some(pass), _) => as_native(&pass)
                    .and_then(|native| native.dyn_bind().compile(&context))
                    .map_err(|error| blame(index, &pass, error)),
                (None, Some(script)) => {
                    Ok(Box::new(ScriptPass::new(script.clone(), index, self.extent(index))))
                }
                (None, None) => Ok(Box::new(EmptySlot)),
            }
        };
        let passes = self.slots.iter_shared().enumerate().map(compile).collect::<Fallible<_>>()?;
        Ok(Pipeline::new(blocks.clone(), self.seed as u64, self.heights(), passes)?)
    }

    pub fn heights(&self) -> Range<i32> {
        let base = self.column_base_y_blocks as i32;
        base..base + self.column_height_blocks as i32
    }

    pub fn set_heights(&mut self, sections: Range<i32>, fit: Fit) {
        self.set_column_base_y_blocks(sections.start.into());
        self.set_column_height_blocks(sections.len() as i64);
        self.fit = fit;
    }

    pub fn map(&self) -> Option<Gd<VoxelPassMap>> {
        self.slots.iter_shared().find_map(|slot| slot?.try_cast().ok())
    }

    pub fn land(&self) -> Fallible<Option<Arc<Land>>> {
        self.read_sole_pass(|pass: &VoxelPassContinents| {
            let (seed, settings, heights) = (self.seed as u64, pass.settings(), self.heights());
            let (ys, mut kept) = (heights.start * EDGE..heights.end * EDGE, self.land.lock());
            match kept.clone().filter(|land| land.is_made_from(seed, &settings, &ys)) {
                Some(land) => Ok(land),
                None => Ok(kept.insert(Arc::new(Land::new(seed, &settings, ys)?)).clone()),
            }
        })
    }

    fn biomes(&self) -> Fallible<Option<BiomeSettings>> {
        self.read_sole_pass(VoxelPassBiomes::settings)
    }

    /// Reads the pass of a class that the others depend on, and of which there can so be only one.
    fn read_sole_pass<P: Inherits<Resource> + Bounds<Declarer = DeclUser>, T>(
        &self,
        read: impl FnOnce(&P) -> Fallible<T>,
    ) -> Fallible<Option<T>> {
        let slots = self.slots.iter_shared().enumerate();
        let mut found = slots.filter_map(|(index, slot)| Some((index, slot?.try_cast::<P>().ok()?)));
        match (found.next(), found.next()) {
            (None, _) => Ok(None),
            (Some((index, pass)), None) => {
                read(&pass.bind()).map(Some).map_err(|error| blame(index, &pass.clone().upcast(), error))
            }
            (Some((first, _)), Some((index, pass))) => Err(blame(
                index,
                &pass.upcast(),
                format!("pass {first} is one too, and a generator takes only one"),
            )),
        }
    }

    /// What works, but is probably not meant.
    pub fn advice(&self, pipeline: &Pipeline) -> Vec<String> {
        let empty =
            self.slots.iter_shared().position(|slot| slot.is_none()).filter(|_| !self.has_script_passes());
        let empty = empty.map(|slot| {
            format!("Pass {slot} does nothing: its slot is empty, and no script defines {METHOD}.")
        });
        let margin = pipeline.margin();
        let slow = (margin > SLOW_MARGIN)
            .then(|| format!("The passes together need {margin} columns around each one, so the first will be slow to come."));
        empty.into_iter().chain(slow).collect()
    }

    fn has_script_passes(&self) -> bool {
        self.base().has_method(METHOD)
    }
}

fn blame(index: usize, pass: &Gd<Resource>, error: impl std::fmt::Display) -> Box<dyn std::error::Error> {
    format!("pass {index} ({}): {error}", pass.get_class()).into()
}

fn as_native(resource: &Gd<Resource>) -> Fallible<DynGd<Resource, dyn NativePass>> {
    resource.clone().try_dynify().map_err(|other| format!("a {} is not a pass", other.get_class()).into())
}

struct EmptySlot;

impl Pass for EmptySlot {
    fn generate(&self, _: &mut Canvas) -> Result<(), PassError> {
        Ok(())
    }

    fn far_sampler(&self) -> Option<&dyn strata_worldgen::FarSampler> {
        Some(&strata_worldgen::UnseenFromAfar)
    }
}

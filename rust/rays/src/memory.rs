//! The texels of the volume, as one run of addresses over the layers of a texture array.

pub type Texel = [u16; 4];

pub const LAYER_WIDTH: usize = 256;
pub const LAYER_TEXELS: usize = 1 << 14;
/// 28 MiB in all.
pub const LAYER_COUNT: usize = 224;

pub(crate) struct Memory {
    texels: Vec<Texel>,
    is_changed: [bool; LAYER_COUNT],
}

impl Memory {
    pub fn new() -> Self {
        Self { texels: vec![[0; 4]; LAYER_COUNT * LAYER_TEXELS], is_changed: [false; LAYER_COUNT] }
    }

    pub fn texels(&self) -> &[Texel] {
        &self.texels
    }

    /// Returns whether that changed anything.
    pub fn write(&mut self, address: usize, texels: &[Texel]) -> bool {
        let old = &mut self.texels[address..][..texels.len()];
        let differs = old != texels;
        if differs {
            old.copy_from_slice(texels);
            self.is_changed[address / LAYER_TEXELS..=(address + texels.len() - 1) / LAYER_TEXELS].fill(true);
        }
        differs
    }

    pub fn take_changed_layers(&mut self) -> impl Iterator<Item = (usize, &[Texel; LAYER_TEXELS])> {
        let layers = self.texels.as_chunks().0.iter().enumerate();
        layers.filter(|(index, _)| std::mem::take(&mut self.is_changed[*index]))
    }
}

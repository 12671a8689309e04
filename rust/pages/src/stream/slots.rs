//! The pool's slots and their records, with a list of those that the GPU has yet to be told about.

use crate::{Page, PagePool, PageRecord};

pub struct Slots {
    pool: PagePool,
    pages_per_layer: u32,
    records: Vec<PageRecord>,
    changed: Vec<u32>,
    is_changed: Vec<bool>,
}

impl Slots {
    pub fn new(layer_count: u16, pages_per_layer: u16) -> Self {
        let pool = PagePool::new(layer_count, pages_per_layer);
        Self {
            pages_per_layer: pages_per_layer.into(),
            records: vec![PageRecord::default(); pool.capacity()],
            changed: Vec::new(),
            is_changed: vec![false; pool.capacity()],
            pool,
        }
    }

    pub fn available(&self) -> usize {
        self.pool.available()
    }

    pub fn records(&self) -> &[PageRecord] {
        &self.records
    }

    pub fn page(&self, slot: u32) -> Page {
        Page { layer: (slot / self.pages_per_layer) as u16, slot: (slot % self.pages_per_layer) as u16 }
    }

    pub fn fill(&mut self, record: PageRecord) -> u32 {
        let page = self.pool.allocate().expect("room was made before the group was read");
        let slot = u32::from(page.layer) * self.pages_per_layer + u32::from(page.slot);
        *self.edit(slot) = record;
        slot
    }

    pub fn free(&mut self, slot: u32) {
        self.pool.free(self.page(slot));
        *self.edit(slot) = PageRecord::default();
    }

    pub fn edit(&mut self, slot: u32) -> &mut PageRecord {
        if !std::mem::replace(&mut self.is_changed[slot as usize], true) {
            self.changed.push(slot);
        }
        &mut self.records[slot as usize]
    }

    pub fn take_changed(&mut self) -> Vec<u32> {
        self.changed.iter().for_each(|&slot| self.is_changed[slot as usize] = false);
        self.changed.sort_unstable();
        std::mem::take(&mut self.changed)
    }
}

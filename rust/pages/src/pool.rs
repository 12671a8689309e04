//! Hands out equal pages, so memory neither grows nor fragments.

/// A place in the pool. Pages are grouped into layers, which are uploaded whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Page {
    pub layer: u16,
    pub slot: u16,
}

/// Keeps pages that are taken together in the same layer, so that a frame has few layers to upload.
#[derive(Debug)]
pub struct PagePool {
    layer_count: u16,
    pages_per_layer: u16,
    /// For each layer that has ever been used.
    free_slots: Vec<Vec<u16>>,
    current_layer: usize,
    used: usize,
}

impl PagePool {
    pub fn new(layer_count: u16, pages_per_layer: u16) -> Self {
        Self { layer_count, pages_per_layer, free_slots: Vec::new(), current_layer: 0, used: 0 }
    }

    pub fn capacity(&self) -> usize {
        usize::from(self.layer_count) * usize::from(self.pages_per_layer)
    }

    pub fn available(&self) -> usize {
        self.capacity() - self.used
    }

    /// `None` only if every page is in use.
    pub fn allocate(&mut self) -> Option<Page> {
        if self.free_slots.get(self.current_layer).is_none_or(Vec::is_empty) {
            self.current_layer = self.roomiest_layer();
        }
        let slot = self.free_slots.get_mut(self.current_layer)?.pop()?;
        self.used += 1;
        Some(Page { layer: self.current_layer as u16, slot })
    }

    /// The page must have come from [`Self::allocate`], and not have been freed since.
    pub fn free(&mut self, page: Page) {
        self.free_slots[usize::from(page.layer)].push(page.slot);
        self.used -= 1;
    }

    /// Starts a new layer only if the used ones are three quarters full.
    fn roomiest_layer(&mut self) -> usize {
        let rooms = self.free_slots.iter().map(Vec::len).enumerate();
        let (layer, room) = rooms.max_by_key(|&(_, room)| room).unwrap_or_default();
        if 4 * room > usize::from(self.pages_per_layer)
            || self.free_slots.len() == usize::from(self.layer_count)
        {
            return layer;
        }
        self.free_slots.push((0..self.pages_per_layer).rev().collect());
        self.free_slots.len() - 1
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn no_page_is_given_twice_and_all_can_be_had() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut pool = PagePool::new(5, 16);
        let mut taken = Vec::new();
        for _ in 0..5000 {
            if rng.u8(0..9) < 4 && !taken.is_empty() {
                pool.free(taken.swap_remove(rng.usize(..taken.len())));
            } else if let Some(page) = pool.allocate() {
                assert!(page.layer < 5 && page.slot < 16 && !taken.contains(&page));
                taken.push(page);
            } else {
                assert_eq!(taken.len(), 80);
            }
            assert_eq!(pool.available(), 80 - taken.len());
        }
    }

    #[test]
    fn scattered_frees_do_not_scatter_the_next_pages() {
        let mut pool = PagePool::new(32, 64);
        let pages: Vec<_> = (0..1024).map(|_| pool.allocate().unwrap()).collect();
        pages.into_iter().step_by(16).for_each(|page| pool.free(page));
        let layers: HashSet<_> = (0..48).map(|_| pool.allocate().unwrap().layer).collect();
        assert!(layers.len() <= 2);
    }
}

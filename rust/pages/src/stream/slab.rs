//! Values under small indices that are reused.

use std::ops::{Index, IndexMut};

pub struct Slab<T> {
    values: Vec<Option<T>>,
    vacant: Vec<u32>,
}

impl<T> Slab<T> {
    pub fn new() -> Self {
        Self { values: Vec::new(), vacant: Vec::new() }
    }

    pub fn insert(&mut self, value: T) -> u32 {
        let index = self.vacant.pop().unwrap_or_else(|| {
            self.values.push(None);
            self.values.len() as u32 - 1
        });
        self.values[index as usize] = Some(value);
        index
    }

    pub fn remove(&mut self, index: u32) -> Option<T> {
        self.values.get_mut(index as usize)?.take().inspect(|_| self.vacant.push(index))
    }

    pub fn get(&self, index: u32) -> Option<&T> {
        self.values.get(index as usize)?.as_ref()
    }

    pub fn iter(&self) -> impl Iterator<Item = (u32, &T)> {
        (0..).zip(&self.values).filter_map(|(index, value)| Some((index, value.as_ref()?)))
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.values.iter_mut().flatten()
    }
}

impl<T> Index<u32> for Slab<T> {
    type Output = T;

    fn index(&self, index: u32) -> &T {
        self.get(index).expect("an occupied index")
    }
}

impl<T> IndexMut<u32> for Slab<T> {
    fn index_mut(&mut self, index: u32) -> &mut T {
        self.values[index as usize].as_mut().expect("an occupied index")
    }
}

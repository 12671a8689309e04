//! A streamer with a stand-in for the GPU, which knows only what it was told.

use std::time::{Duration, Instant};

use glam::{Affine3A, Vec3, Vec4};
use strata_pages::{MeshId, PageRecord, ReadFailure, Streamer, View, page_triangles, select};

use super::Triangle;

const PAGES_PER_LAYER: u16 = 16;

pub fn view(eye: Vec3, error_scale: f32) -> View {
    View { eye, error_scale, is_orthographic: false, planes: [Vec4::W; 6] }
}

pub struct Scene {
    pub streamer: Streamer,
    pub instances: Vec<(MeshId, Affine3A)>,
    pub pages: Vec<Vec<Triangle>>,
    pub writes: usize,
    pub failures: Vec<ReadFailure>,
    records: Vec<PageRecord>,
}

impl Scene {
    pub fn new(layer_count: u16) -> Self {
        let streamer = Streamer::new(layer_count, PAGES_PER_LAYER);
        let (pages, records) = (vec![Vec::new(); streamer.capacity()], streamer.records().to_vec());
        Self { streamer, instances: Vec::new(), pages, writes: 0, failures: Vec::new(), records }
    }

    pub fn with_mesh(layer_count: u16, bytes: Vec<u8>) -> Self {
        let mut scene = Self::new(layer_count);
        scene.add(bytes, Vec3::ZERO);
        scene
    }

    pub fn add(&mut self, bytes: Vec<u8>, place: Vec3) -> MeshId {
        let mesh = self.streamer.add_mesh(super::open(bytes)).unwrap();
        self.instances.push((mesh, Affine3A::from_translation(place)));
        self.update(0);
        mesh
    }

    pub fn update(&mut self, max_pages: usize) {
        let failures = self.streamer.update(max_pages, |page, bytes| {
            self.pages[usize::from(page.layer * PAGES_PER_LAYER + page.slot)] =
                page_triangles(bytes).collect();
            self.writes += 1;
        });
        self.failures.extend(failures);
        for slot in self.streamer.take_changed_slots() {
            self.records[slot as usize] = self.streamer.records()[slot as usize];
        }
        assert!(self.records == self.streamer.records());
        assert_eq!(self.streamer.order().len(), self.streamer.resident_pages());
    }

    pub fn feedback(&self, view: View) -> (Vec<f32>, u64) {
        let mut feedback = vec![0.0; self.streamer.capacity()];
        for &(mesh, transform) in &self.instances {
            select(&self.streamer, mesh, transform, &[view], &mut feedback, |_, _| {});
        }
        (feedback, self.streamer.generation())
    }

    pub fn frame(&mut self, view: View) {
        let (feedback, generation) = self.feedback(view);
        self.streamer.feedback(&feedback, generation);
        self.update(64);
    }

    pub fn settle(&mut self, view: View) {
        let start = Instant::now();
        self.frame(view);
        while !self.streamer.is_settled() {
            assert!(start.elapsed() < Duration::from_secs(30), "streaming does not settle");
            std::thread::sleep(Duration::from_micros(100));
            self.frame(view);
        }
    }

    pub fn drawn_slots(&self, instance: usize, view: View) -> Vec<usize> {
        let (mesh, transform) = self.instances[instance];
        let (mut feedback, mut slots) = (vec![0.0; self.streamer.capacity()], Vec::new());
        select(&self.streamer, mesh, transform, &[view], &mut feedback, |slot, _| slots.push(slot as usize));
        slots
    }

    pub fn drawn(&self, instance: usize, view: View) -> Vec<Triangle> {
        self.drawn_slots(instance, view).into_iter().flat_map(|slot| self.pages[slot].clone()).collect()
    }
}

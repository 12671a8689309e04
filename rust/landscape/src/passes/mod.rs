//! The passes. Each has a far sampler.

mod continents;

pub use continents::Continents;

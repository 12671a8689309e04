//! How mistakes reach the user.

use std::fmt::Display;

use godot::prelude::*;

/// Says what is wrong, in words for a game's developer.
pub type Fallible<T> = Result<T, Box<dyn std::error::Error>>;

pub trait Report<T> {
    /// Prints an error under the name of the member that the user called.
    fn report(self, member: &str) -> Option<T>;
}

impl<T, E: Display> Report<T> for Result<T, E> {
    #[inline]
    fn report(self, member: &str) -> Option<T> {
        if let Err(error) = &self {
            godot_error!("{member}: {error}.");
        }
        self.ok()
    }
}

/// Refuses NaN too.
#[inline]
pub fn in_range<T: PartialOrd + Display + Copy>(name: &str, value: T, low: T, high: T) -> Fallible<T> {
    if (low..=high).contains(&value) {
        Ok(value)
    } else {
        Err(format!("{name} must be {low} to {high}, not {value}").into())
    }
}

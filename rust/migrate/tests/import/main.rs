//! Imports of saves that the tests write themselves.

mod failures;
mod formats;
mod support;

//! Keeps a script's plain mistake from being logged by every thread.

use std::sync::OnceLock;

use strata_worldgen::PassError;

/// The error of the first call, which runs alone.
#[derive(Default)]
pub struct FirstCall(OnceLock<Option<PassError>>);

impl FirstCall {
    /// After a fatal first call, `call` does not run.
    pub fn guard<T>(&self, mut call: impl FnMut() -> Result<T, PassError>) -> Result<T, PassError> {
        let mut own_result = None;
        let first_error = self.0.get_or_init(|| own_result.insert(call()).as_ref().err().cloned());
        match (own_result, first_error) {
            (Some(result), _) => result,
            (None, Some(fatal @ PassError::Fatal(_))) => Err(fatal.clone()),
            (None, _) => call(),
        }
    }
}

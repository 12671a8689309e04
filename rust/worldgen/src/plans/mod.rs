//! Structures that are wider than any extent.
//!
//! The world is cut into square plots. A [`Planner`] looks at a plot's surface and lists the pieces of at most one
//! structure, which stays within the plot. Each column then stamps only the pieces that touch it.

mod imprint;
mod nearest;
mod pass;
mod pieces;
mod plan;
mod plot;

pub use nearest::{MAX_SEARCHED_PLOTS, SearchError};
pub use pass::{MAX_FAR_STEP, PlanGrid, PlanGridError, PlannedPass, Planner, SPACINGS};
pub(crate) use pieces::cover_with_paste;
pub use pieces::{Boxes, Pasted};
pub use plan::{Claims, Piece, Plan};
pub use plot::Plot;

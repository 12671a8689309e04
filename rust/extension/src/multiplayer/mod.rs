//! Shares a terrain over the engine's `MultiplayerAPI`.

mod edit_request;
mod running;
mod synchronizer;

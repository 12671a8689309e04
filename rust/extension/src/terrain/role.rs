//! A terrain's part in a networked game.

use strata_net::PeerId;
use strata_world::Viewer;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Role {
    #[default]
    Alone,
    /// A dedicated one has no screen.
    Server {
        id: PeerId,
        is_dedicated: bool,
    },
    Client {
        id: PeerId,
    },
}

impl Role {
    pub fn is_client(self) -> bool {
        matches!(self, Self::Client { .. })
    }

    /// Whether a viewer with this `network_peer_id` belongs to another machine.
    pub(super) fn is_remote(self, peer: PeerId) -> bool {
        matches!(self, Self::Server { id, .. } | Self::Client { id } if peer > 0 && peer != id)
    }

    /// What a viewer does on this machine. Other players' scenes bring their viewers to a client too.
    pub(super) fn adapt(self, viewer: Viewer, peer: PeerId) -> Option<Viewer> {
        match self {
            _ if self.is_remote(peer) => (!self.is_client()).then(|| viewer.remote()),
            Self::Server { is_dedicated: true, .. } => Some(Viewer { draws: false, ..viewer }),
            _ => Some(viewer),
        }
    }
}

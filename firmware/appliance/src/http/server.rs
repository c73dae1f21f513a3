//! What the handlers share.

use std::sync::Arc;

use super::lane::Lane;
use crate::appliance::Appliance;

/// What each handler gets.
pub type Shared = axum::extract::State<Arc<Server>>;

/// Each kind of caller has a lane, so that a flood from programs holds up neither the kiosk nor staff.
pub struct Server {
    pub appliance: Arc<Appliance>,
    pub programs: Lane,
    pub kiosk: Lane,
    pub status: Lane,
    pub sign_in: Lane,
    pub staff: Lane,
}

impl Server {
    pub fn new(appliance: Arc<Appliance>) -> Self {
        let cores = engine::cores();
        let lane = |running, admitted| Lane::new(appliance.clone(), running, admitted);
        Self {
            programs: lane(cores.min(4), 64),
            kiosk: lane(2, 8),
            status: lane(2, 64),
            sign_in: lane(1, 8),
            staff: lane(4, 32),
            appliance,
        }
    }
}

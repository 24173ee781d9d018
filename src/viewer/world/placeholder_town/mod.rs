//! The placeholder town, which is shown when no level is open. It is generated around a route (the positions that the
//! cameras pass through) and at the route's scale, and it never blocks the route.

mod buildings;
mod land;
mod mesh;
mod props;
mod site;

use std::sync::Arc;

use glam::DVec3;

use super::Scene;
use crate::camera::Pose;
use mesh::Mesh;
use site::Site;

/// The kind of open space that runs along the route.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Setting {
    /// Water, at whatever scale suits the route. This is for a path whose unit has no known length.
    Canal,
    /// Paving, with houses of at least their real size and 180 cm figures. For a path in real units.
    Square,
}

pub struct PlaceholderTown {
    pub scene: Arc<Scene>,
    site: Site,
}

impl PlaceholderTown {
    /// Builds a town around `route` and `lookouts`, both in world space. A lookout is a camera pose, and figures are
    /// placed where the lookouts can see them.
    pub fn build(route: &[DVec3], lookouts: &[Pose], setting: Setting) -> Self {
        Self::on(Site::survey(route, lookouts, setting))
    }

    fn on(mut site: Site) -> Self {
        let mut mesh = Mesh::default();
        land::lay(&site, &mut mesh);
        buildings::raise(&site, &mut mesh);
        site.bridges = props::scatter(&site, &mut mesh);
        site.set_solids(mesh.take_solids());
        Self { scene: Arc::new(mesh.finish(&site)), site }
    }

    pub fn setting(&self) -> Setting {
        self.site.setting
    }

    /// This town if `route` has room in it, or else the same town with a way cleared, in which all that is away from
    /// the route stays where it was. It is `None` if the town's scale, place or ground does not suit the route.
    pub fn with_room_for(self: &Arc<Self>, route: &[DVec3]) -> Option<Arc<Self>> {
        let cleared = || Arc::new(Self::on(self.site.with_way_for(route)));
        self.site.suits(route).then(|| if self.admits(route) { Arc::clone(self) } else { cleared() })
    }

    /// Whether a changed `route` still has room, so that the town can stay as it is.
    pub fn admits(&self, route: &[DVec3]) -> bool {
        self.site.admits(route)
    }
}

#[cfg(test)]
mod tests;

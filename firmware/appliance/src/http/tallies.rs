//! The routes that add reports up: counts, signals and sites. Each waits until every record has been read.

use axum::Json;
use axum::extract::{Query, State};
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::error::Error;
use super::server::Shared;
use crate::catalog::Site;
use crate::counts::Counts;
use crate::periods::{Period, Periods};
use crate::sessions::Staff;
use crate::settings::Language;
use crate::signals::{Analysis, Cluster, Signal, Spread};

const COUNTED_ROWS: usize = 10;
const SIGNAL_ROWS: usize = 25;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Wanted {
    period: Period,
    site: Option<String>,
    lang: Option<Language>,
    limit: Option<usize>,
    /// Words for pairs, with commas between alternatives.
    q: String,
}

pub async fn counts(State(server): Shared, staff: Staff, Query(wanted): Query<Wanted>) -> Result<Json<Counts>, Error> {
    let counts = server.staff.run(move |appliance| {
        let catalog = staff.unlocked.whole_catalog(&appliance.store, &appliance.coder())?;
        let periods = Periods::until_today(wanted.period)?;
        Ok(Counts::new(&catalog, periods, wanted.site.as_deref(), wanted.lang, wanted.limit.unwrap_or(COUNTED_ROWS)))
    });
    counts.await.map(Json)
}

#[derive(Serialize)]
pub struct Signals {
    periods: Vec<Date>,
    /// How many people have reported any drug with any reaction.
    people: usize,
    signals: Vec<Signal>,
    /// How many pairs there are, of which `signals` are the strongest, and how many of them are marked.
    pairs: usize,
    marked: usize,
    /// The people who have reported any pair that was searched for.
    together: Option<Spread>,
    clusters: Vec<Cluster>,
    /// How many there are, of which `clusters` are the largest.
    lots: usize,
}

pub async fn signals(
    State(server): Shared,
    staff: Staff,
    Query(wanted): Query<Wanted>,
) -> Result<Json<Signals>, Error> {
    let signals = server.staff.run(move |appliance| {
        let catalog = staff.unlocked.whole_catalog(&appliance.store, &appliance.coder())?;
        let analysis =
            Analysis::new(&catalog, wanted.site.as_deref(), wanted.lang.unwrap_or(appliance.settings.language));
        let (periods, limit) = (Periods::until_today(wanted.period)?, wanted.limit.unwrap_or(SIGNAL_ROWS));

        let (people, mut pairs) = analysis.pairs();
        let together = analysis.search(&mut pairs, &wanted.q, &periods);
        let signals = pairs.iter().take(limit).map(|pair| analysis.signal(pair, &periods)).collect();
        let marked = pairs.iter().filter(|pair| pair.is_marked()).count();
        let mut clusters = analysis.clusters(&periods);
        let lots = clusters.len();
        clusters.truncate(limit);
        Ok(Signals { periods: periods.days, people, signals, pairs: pairs.len(), marked, together, clusters, lots })
    });
    signals.await.map(Json)
}

pub async fn sites(State(server): Shared, staff: Staff) -> Result<Json<Vec<Site>>, Error> {
    let sites = server.staff.run(move |appliance| {
        let imported = appliance.store.site_reports(&staff.unlocked.key)?;
        Ok(staff.unlocked.whole_catalog(&appliance.store, &appliance.coder())?.sites(&imported))
    });
    sites.await.map(Json)
}

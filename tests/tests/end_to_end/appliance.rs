//! The appliance, through its commands, its routes and its pages.
//!
//! A test that is ignored is the full-size form of a quick one, or takes pictures. `tests/appliance.mk` runs those.

mod accessibility;
mod browser;
mod bundles;
mod case_pages;
mod cases;
mod coding;
mod crashes;
mod danger_answers;
mod desk;
mod device;
mod drafts;
mod export;
mod format_1;
mod full_disk;
mod gammu;
mod import;
mod intake;
mod kiosk;
mod live_pages;
mod load;
mod long_records;
mod machine;
mod models;
mod pages;
mod pictures;
mod power_cuts;
mod privacy;
mod replies;
mod reports;
mod review;
mod roles;
mod saving;
mod screens;
mod signals;
mod signing;
mod sites;
mod sms;
mod updates;
mod whole_way;

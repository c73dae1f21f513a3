//! The appliance, through its commands, its routes and its pages.
//!
//! A test that is ignored is the full-size form of a quick one, or takes pictures. `tests/appliance.mk` runs those.

mod browser;
mod bundles;
mod crashes;
mod device;
mod export;
mod format_1;
mod full_disk;
mod gammu;
mod intake;
mod load;
mod machine;
mod pages;
mod pictures;
mod privacy;
mod review;
mod signing;
mod sms;
mod updates;

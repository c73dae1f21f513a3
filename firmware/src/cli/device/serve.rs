//! `tamiz serve`.

use std::net::SocketAddr;
use std::path::PathBuf;

use anyhow::Result;
use appliance::ServeOptions;
use clap::Args;

use super::data::DataOption;

/// Take messages from the kiosk, from programs and by SMS, and serve the staff's page
///
/// The kiosk is at / and the staff's page at /staff. The settings are in DIR/tamiz.toml.
#[derive(Args)]
pub struct Serve {
    #[command(flatten)]
    data: DataOption,
    /// The address and port to listen on
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1:8080")]
    listen: SocketAddr,
    /// The inbox folder of `tamiz sms` or Gammu SMSD, in place of the one in the settings
    #[arg(long, value_name = "DIR")]
    inbox: Option<PathBuf>,
    /// The socket of tamiz-clock.socket, through which staff can set the clock
    #[arg(long, value_name = "FILE")]
    clock_socket: Option<PathBuf>,
}

impl Serve {
    pub fn run(self) -> Result<()> {
        let Self { data, listen, inbox, clock_socket } = self;
        appliance::serve(&data.path, ServeOptions { listen, inbox, clock_socket })
    }
}

//! `tamiz staff`.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Subcommand};
use store::{Keyring, Role, SecretString};

use super::data::DataOption;
use super::secrets::{self, Unlock};
use crate::cli::terminal::note;

/// List, add and remove the people who can read the messages
#[derive(Subcommand)]
pub enum Staff {
    /// Print the staff's names
    List {
        #[command(flatten)]
        data: DataOption,
        /// Print each one's role too, after a tab
        #[arg(long)]
        roles: bool,
    },
    /// Add a member; this takes a manager's passphrase, or the recovery key
    Add {
        #[command(flatten)]
        grant: Grant,
        /// Only a manager exports, imports, erases, and changes the model or the staff
        #[arg(long, default_value = "manager", value_parser = roles())]
        role: Role,
    },
    /// Give a member a new passphrase; this takes their own, a manager's, or the recovery key
    Passphrase(Grant),
    /// Give a member another role; this takes a manager's passphrase, or the recovery key
    Role {
        #[command(flatten)]
        data: DataOption,
        /// The member's name
        name: String,
        /// Only a manager exports, imports, erases, and changes the model or the staff
        #[arg(value_parser = roles())]
        role: Role,
        #[command(flatten)]
        unlock: Unlock,
    },
    /// Remove a member, and sign them out
    Remove {
        #[command(flatten)]
        data: DataOption,
        /// The member's name
        name: String,
    },
}

#[derive(Args)]
pub struct Grant {
    #[command(flatten)]
    data: DataOption,
    /// The member's name
    name: String,
    /// A file whose first line is their new passphrase; without it, you are asked
    #[arg(long, value_name = "FILE")]
    new_passphrase_file: Option<PathBuf>,
    #[command(flatten)]
    unlock: Unlock,
}

fn roles() -> impl TypedValueParser<Value = Role> {
    PossibleValuesParser::new(["reviewer", "manager"]).try_map(|name| name.parse::<Role>())
}

impl Staff {
    pub fn run(self) -> Result<()> {
        match self {
            Self::List { data, roles } => {
                let keyring = Keyring::load(&data.path)?;
                let role = |name| if roles { format!("\t{}", keyring.role(name)) } else { String::new() };
                Ok(keyring.names().try_for_each(|name| writeln!(io::stdout(), "{name}{}", role(name)))?)
            }
            Self::Add { grant, role } => {
                let key = grant.unlock.manager_key(&Keyring::load(&grant.data.path)?)?;
                let passphrase = grant.new_passphrase()?;
                Keyring::change(&grant.data.path, |keyring| {
                    keyring.add(&grant.name, &passphrase, &key)?;
                    keyring.set_role(&grant.name, role)
                })?;
                note(format_args!("{} is a {role}; `tamiz staff role` changes that", grant.name.trim()));
                Ok(())
            }
            Self::Passphrase(grant) => {
                let keyring = Keyring::load(&grant.data.path)?;
                let key = grant.unlock.key_for(&keyring, |name| keyring.find(&grant.name) == Some(name))?;
                let passphrase = grant.new_passphrase()?;
                Keyring::change(&grant.data.path, |keyring| keyring.set_passphrase(&grant.name, &passphrase, &key))
            }
            Self::Role { data, name, role, unlock } => {
                unlock.manager_key(&Keyring::load(&data.path)?)?;
                Keyring::change(&data.path, |keyring| keyring.set_role(&name, role))
            }
            Self::Remove { data, name } => Keyring::change(&data.path, |keyring| keyring.remove(&name)),
        }
    }
}

impl Grant {
    fn new_passphrase(&self) -> Result<SecretString> {
        secrets::new_passphrase(self.new_passphrase_file.as_deref(), &self.name, "--new-passphrase-file")
    }
}

//! What the window opens with: the command line's choices, and the saved settings for the rest.

use super::common::shell::Mode;
use super::settings::Settings;
use super::{advice, life};
use crate::simulation::Address;
use std::path::PathBuf;
use teem_core::error::{Error, Result};
use teem_core::platform::threads::{Receiver, Sender, channel};

pub struct Launch {
    pub mode: Mode,
    pub life: life::Opening,
    pub settings: Settings,
    /// `None` if settings are not to be saved.
    pub settings_path: Option<PathBuf>,
    pub warning: Option<String>,
    /// Takes the error that closes the window, if one does.
    pub failure: Sender<Error>,
}

impl Launch {
    /// Also returns the other end of `failure`.
    pub fn prepare(
        mode: Mode,
        address: Address,
        path: Option<PathBuf>,
        mut settings_path: Option<PathBuf>,
    ) -> Result<(Self, Receiver<Error>)> {
        let mut settings = Settings::default();
        let mut warning = None;
        match settings_path.as_deref().map(Settings::load) {
            Some(Ok(saved)) => settings = saved,
            Some(Err(error)) => {
                settings_path = None;
                warning = Some(format!(
                    "Using default settings: {}. The file is kept; mend or delete it to save settings again.",
                    advice::explain(&error)
                ));
            }
            None => {}
        }
        let life = life::Opening::new(address, path, &settings.life)?;
        let warning = warning.or(life.start.warning.clone());
        let (failure, failures) = channel();
        Ok((Self { mode, life, settings, settings_path, warning, failure }, failures))
    }
}

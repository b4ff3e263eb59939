//! Runs Trunk, which builds the page and the engine.

use std::process::Command;

use anyhow::Result;

use crate::shell::Shell;

/// `index.html` names the Cargo profiles for each.
#[derive(Clone, Copy, PartialEq)]
pub enum Profile {
    /// Incremental, and without wasm-opt.
    Quick,
    Release,
}

pub fn command(shell: &Shell, subcommand: &str, profile: Profile) -> Result<Command> {
    let mut command = shell.command("trunk")?;
    // Offline, so that Trunk uses the tools on PATH and downloads none.
    command.args([subcommand, "--offline", "--skip-version-check"]);
    if profile == Profile::Release {
        command.arg("--release");
    }
    Ok(command)
}

//! Builds the site, the single file, the report's schema and the npm tarball.

use std::fs;
use std::path::PathBuf;
use std::process::Stdio;

use anyhow::{Result, ensure};

use crate::setup;
use crate::shell::{Run, Shell};
use crate::trunk::{self, Profile};

/// A quick build has a folder of its own, so that it is never published by mistake.
pub fn folder(shell: &Shell, profile: Profile) -> PathBuf {
    match profile {
        Profile::Quick => shell.root.join("target/dist-quick"),
        Profile::Release => shell.root.join("dist"),
    }
}

pub fn build(shell: &Shell, profile: Profile) -> Result<()> {
    setup::for_page(shell)?;
    let npm_folder = shell.root.join("target/npm");
    if npm_folder.exists() {
        fs::remove_dir_all(&npm_folder)?;
    }
    fs::create_dir_all(&npm_folder)?;
    fs::write(npm_folder.join("schemas.json"), schemas(shell)?)?;

    let dist = folder(shell, profile);
    trunk::command(shell, "build", profile)?.arg("--dist").arg(&dist).env("PODCALC_PACKAGE_DIR", &npm_folder).run()?;
    shell
        .command("npm")?
        .args(["pack", "--loglevel=warn", "--pack-destination"])
        .arg(dist)
        .current_dir(npm_folder.join("package"))
        .run()
}

fn schemas(shell: &Shell) -> Result<Vec<u8>> {
    let mut cargo = shell.command("cargo")?;
    let output = cargo.args(["run", "--quiet", "--package", "podcalc-schema"]).stderr(Stdio::inherit()).output()?;
    ensure!(output.status.success(), "the JSON Schemas could not be generated");
    Ok(output.stdout)
}

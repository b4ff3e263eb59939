//! Builds the site, the single file, the report's schema and the npm tarball into dist/.

use std::fs;
use std::process::Stdio;

use anyhow::{Result, ensure};

use crate::setup;
use crate::shell::{Run, Shell};

pub fn run(shell: &Shell) -> Result<()> {
    setup::for_page(shell)?;
    let folder = shell.root.join("target/npm");
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    fs::create_dir_all(&folder)?;

    let mut cargo = shell.command("cargo")?;
    let schemas = cargo.args(["run", "--quiet", "--package", "podcalc-schema"]).stderr(Stdio::inherit()).output()?;
    ensure!(schemas.status.success(), "the JSON Schemas could not be generated");
    fs::write(folder.join("schemas.json"), schemas.stdout)?;

    crate::trunk(shell, "build")?.env("PODCALC_PACKAGE_DIR", &folder).run()?;
    shell
        .command("npm")?
        .args(["pack", "--loglevel=warn", "--pack-destination"])
        .arg(shell.root.join("dist"))
        .current_dir(folder.join("package"))
        .run()
}

//! Builds for release, and runs the benchmarks in tests/browser/bench.

use anyhow::Result;

use crate::browser::{BROWSER_TESTS, Browser};
use crate::shell::{Run, Shell};
use crate::trunk::Profile;
use crate::{command, dist, setup};

pub fn run(shell: &Shell, groups: &[&str]) -> Result<()> {
    dist::build(shell, Profile::Release)?;
    setup::npm_packages(shell, BROWSER_TESTS)?;
    // Building the command takes longer than the other groups do.
    if groups.is_empty() || groups.contains(&"command") || groups.contains(&"limits") {
        command::build(shell, None)?;
    }
    shell
        .command("node")?
        .arg("tests/browser/bench/main.mjs")
        .args(groups)
        .env("CHROME", Browser::find(shell)?.chrome)
        .run()
}

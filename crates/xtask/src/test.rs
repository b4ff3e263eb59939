//! The stages of `cargo xtask test`. A `name` is that of a test file, or else a part of a test's name.

use std::fs;
use std::path::PathBuf;

use anyhow::Result;

use crate::browser::{BROWSER_TESTS, Browser};
use crate::setup::{self, WASM_TARGET};
use crate::shell::{Run, Shell};
use crate::trunk::Profile;
use crate::{dist, lint};

const BROWSER_TEST_SUFFIX: &str = ".test.mjs";

/// Every stage, quickest first.
pub fn everything(shell: &Shell) -> Result<()> {
    lint::run(shell)?;
    rust(shell, None)?;
    wasm(shell, None)?;
    browser(shell, Profile::Release, None)
}

pub fn rust(shell: &Shell, name: Option<&str>) -> Result<()> {
    let mut cargo = shell.command("cargo")?;
    cargo.args(["test", "--workspace", "--locked"]);
    if let Some(name) = name {
        if is_rust_test_file(shell, name)? {
            cargo.arg("--test");
        }
        cargo.arg(name);
    }
    cargo.run()
}

fn is_rust_test_file(shell: &Shell, name: &str) -> Result<bool> {
    for package in fs::read_dir(shell.root.join("crates"))? {
        let tests = package?.path().join("tests");
        if tests.join(format!("{name}.rs")).exists() || tests.join(name).join("main.rs").exists() {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Runs the engine's tests as wasm, in Chromium.
pub fn wasm(shell: &Shell, name: Option<&str>) -> Result<()> {
    setup::wasm_target(shell)?;
    setup::wasm_bindgen(shell)?;
    let browser = Browser::find(shell)?;
    shell
        .command("cargo")?
        .args(["test", "--package", "podcalc-wasm", "--target", WASM_TARGET])
        .args(name)
        .env("CHROMEDRIVER", &browser.driver)
        .env("WASM_BINDGEN_TEST_WEBDRIVER_JSON", browser.write_webdriver_json(shell)?)
        .env("WASM_BINDGEN_TEST_TIMEOUT", "600")
        .run()
}

/// Builds the site, and tests it in Chromium and Firefox.
pub fn browser(shell: &Shell, profile: Profile, name: Option<&str>) -> Result<()> {
    let mut node = shell.command("node")?;
    node.args(["--test", "--test-concurrency=1", "--test-reporter=spec"])
        .env("PODCALC_DIST", dist::folder(shell, profile))
        .env("CHROME", Browser::find(shell)?.chrome)
        .env("FIREFOX", Browser::firefox(shell)?);

    let mut files = browser_test_files(shell)?;
    if let Some(name) = name {
        let stem = name.trim_end_matches(BROWSER_TEST_SUFFIX);
        let named_file = shell.root.join(BROWSER_TESTS).join(format!("{stem}{BROWSER_TEST_SUFFIX}"));
        if files.contains(&named_file) {
            files = vec![named_file];
        } else {
            node.arg(format!("--test-name-pattern={name}"));
        }
    }

    setup::npm_packages(shell, BROWSER_TESTS)?;
    dist::build(shell, profile)?;
    node.args(files).run()
}

fn browser_test_files(shell: &Shell) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(shell.root.join(BROWSER_TESTS))? {
        let file = entry?.path();
        if file.to_string_lossy().ends_with(BROWSER_TEST_SUFFIX) {
            files.push(file);
        }
    }
    files.sort();
    Ok(files)
}

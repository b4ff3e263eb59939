//! Finds the browsers for the browser tests.

use std::path::PathBuf;
use std::{env, fs};

use anyhow::{Context, Result};
use serde_json::json;

use crate::shell::Shell;

pub const BROWSER_TESTS: &str = "tests/browser";

const HOW_TO_GET_ONE: &str = "the browser tests need Chromium or Chrome, and the chromedriver of the same version.
  Debian:     sudo apt-get install chromium chromium-driver
  Fedora:     sudo dnf install chromium chromedriver
  macOS:      brew install --cask google-chrome chromedriver
  elsewhere:  npx @puppeteer/browsers install chrome@stable, and the same for chromedriver@stable
If they are not on PATH, set CHROME and CHROMEDRIVER to their paths";

pub struct Browser {
    pub chrome: PathBuf,
    pub driver: PathBuf,
}

fn first(shell: &Shell, variable: &str, names: &[&str]) -> Option<PathBuf> {
    env::var_os(variable).map(PathBuf::from).or_else(|| names.iter().find_map(|name| shell.find(name)))
}

impl Browser {
    pub fn find(shell: &Shell) -> Result<Self> {
        let names = [
            "chromium",
            "chromium-browser",
            "google-chrome",
            "chrome",
            "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
        ];
        let found = first(shell, "CHROME", &names).zip(first(shell, "CHROMEDRIVER", &["chromedriver"]));
        found.map(|(chrome, driver)| Self { chrome, driver }).context(HOW_TO_GET_ONE)
    }

    pub fn firefox(shell: &Shell) -> Result<PathBuf> {
        let names = ["firefox-esr", "firefox", "/Applications/Firefox.app/Contents/MacOS/firefox"];
        first(shell, "FIREFOX", &names)
            .context("one test needs Firefox. Install it (firefox-esr on Debian), or set FIREFOX to its path")
    }

    /// Writes the capabilities that wasm-bindgen-test-runner gives the driver, and says where.
    pub fn write_webdriver_json(&self, shell: &Shell) -> Result<PathBuf> {
        let mut args = vec![
            "--disable-gpu",
            "--no-first-run",
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-sync",
        ];
        // Chromium will not start as root with its sandbox on.
        if shell.output("id", &["-u"]).as_deref() == Some("0") {
            args.push("--no-sandbox");
        }
        let path = shell.tools.join("webdriver.json");
        fs::create_dir_all(&shell.tools)?;
        fs::write(&path, json!({"goog:chromeOptions": {"binary": self.chrome, "args": args}}).to_string())?;
        Ok(path)
    }
}

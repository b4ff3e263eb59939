//! `cargo xtask`: each task first gets whatever tools it lacks.

mod browser;
mod setup;
mod shell;
mod test;

use std::process::ExitCode;

use anyhow::{Result, bail};

use shell::{Run, Shell};

const USAGE: &str = "\
cargo xtask serve [--port N]   serve the page on loopback, and rebuild it on change
cargo xtask test               run the linters and every test
cargo xtask dist               write the static site to dist/
cargo xtask setup              only get the tools, and print where they are";

fn main() -> ExitCode {
    let args: Vec<String> = std::env::args().skip(1).collect();
    match run(&args) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(args: &[String]) -> Result<()> {
    let shell = Shell::new()?;
    match args.split_first().map(|(task, rest)| (task.as_str(), rest)) {
        Some(("serve", rest)) => {
            setup::for_page(&shell)?;
            trunk(&shell, "serve")?.args(["--dist", "target/serve"]).args(rest).run()
        }
        Some(("dist", [])) => dist(&shell),
        Some(("test", [])) => test::run(&shell),
        Some(("setup", [])) => {
            setup::for_page(&shell)?;
            println!("For plain `trunk serve`, add this to PATH: {}", shell.tools_path()?.display());
            Ok(())
        }
        _ => bail!("choose a task:\n{USAGE}"),
    }
}

/// Offline, so that Trunk uses the tools on PATH and downloads none.
fn trunk(shell: &Shell, subcommand: &str) -> Result<std::process::Command> {
    let mut command = shell.command("trunk")?;
    command.args([subcommand, "--release", "--offline", "--skip-version-check"]);
    Ok(command)
}

fn dist(shell: &Shell) -> Result<()> {
    setup::for_page(shell)?;
    trunk(shell, "build")?.run()
}

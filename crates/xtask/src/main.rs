//! `cargo xtask`: each task first gets whatever tools it lacks.

mod bench;
mod browser;
mod dist;
mod python;
mod setup;
mod shell;
mod test;

use std::process::ExitCode;

use anyhow::{Result, bail};

use shell::{Run, Shell};

const USAGE: &str = "\
cargo xtask serve [--port N]   serve the page on loopback, and rebuild it on change
cargo xtask test               run the linters and every test
cargo xtask bench [GROUP...]   measure speed and size: engine, page, command, limits
cargo xtask dist               write the site, the single file and the npm tarball to dist/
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
        Some(("dist", [])) => dist::run(&shell),
        Some(("bench", groups)) => bench::run(&shell, groups),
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

//! The `podcalc` command.

mod args;
mod files;
mod terminal;
mod text;

use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use clap::Parser;
use podcalc_core::{Analyzer, Source, export};

use args::{Args, Output};

/// The input could not be read, or the call is wrong.
const UNREADABLE: u8 = 2;

fn main() -> ExitCode {
    run(&Args::parse()).unwrap_or_else(|message| {
        terminal::complain(&format!("podcalc: {message}"));
        ExitCode::from(UNREADABLE)
    })
}

fn run(args: &Args) -> Result<ExitCode, String> {
    let options = args.options()?;
    let (inputs, failures) = files::read(&args.paths);
    failures.iter().for_each(|failure| terminal::complain(&format!("podcalc: {failure}")));
    if inputs.is_empty() {
        return Ok(ExitCode::from(UNREADABLE));
    }
    let sources: Vec<Source<'_>> = inputs.iter().map(files::Input::source).collect();
    let analysis = Analyzer::default().analyze(&sources, &options);

    let mut out = BufWriter::new(io::stdout().lock());
    let (written, has_errors) = match args.output {
        Output::Json => {
            let report = analysis.report();
            (
                serde_json::to_writer_pretty(&mut out, &report).map_err(io::Error::from).and_then(|()| writeln!(out)),
                report.has_errors(),
            )
        }
        Output::Csv => {
            let report = analysis.report();
            text::notices(&analysis.overview()).lines().for_each(terminal::complain);
            (out.write_all(export::csv(&report).as_bytes()), report.has_errors())
        }
        Output::Markdown => {
            let overview = analysis.overview();
            let in_full = args.in_full(&overview.rows)?.into_iter();
            let explanations: Vec<_> = in_full.filter_map(|index| analysis.explain(index, None)).collect();
            let markdown = export::markdown_of(&overview, args.workload.is_none(), &explanations);
            (out.write_all(markdown.as_bytes()), overview.errors > 0)
        }
        Output::Table => {
            let overview = analysis.overview();
            (out.write_all(text::render(&analysis, &overview, args)?.as_bytes()), overview.errors > 0)
        }
    };
    match written.and_then(|()| out.flush()) {
        // A reader such as `head` may stop early.
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(format!("cannot write the report: {error}")),
        _ if has_errors || !failures.is_empty() => Ok(ExitCode::from(UNREADABLE)),
        _ => Ok(ExitCode::SUCCESS),
    }
}

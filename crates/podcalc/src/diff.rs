//! `podcalc diff`: what changes between two inputs, or for one input between two releases.

use std::mem::ManuallyDrop;
use std::slice;

use podcalc_core::facts::{Keeps, Reader, Reading};
use podcalc_core::report::Severity;
use podcalc_core::{Analysis, Analyzer, Options};
use podcalc_view::compare::{Comparison, Sides};
use podcalc_view::{Notice, Tone, export};

use crate::args::{DiffArgs, DiffOutput};
use crate::inputs::Inputs;
use crate::{ExitStatus, gate, terminal, text};

/// Both sides once they are read. The texts, which can be large, are gone by then.
struct Readings {
    old: Reading,
    new: Reading,
    /// NEW, with OLD's manifests taken as running. A dump of a cluster has none, so it need not be read again.
    applied: Option<Reading>,
    /// For each side, a message for each file that could not be read.
    unread_files: [Vec<String>; 2],
    is_new_empty: bool,
    /// A message for each argument from which `--fail-on` got no object.
    empty_arguments: Vec<String>,
}

fn read(args: &DiffArgs, old_options: &Options, new_options: &Options) -> Result<Readings, String> {
    let own_paths: Vec<_> = [&args.old].into_iter().chain(&args.new).cloned().collect();
    let cluster = Inputs::read_cluster(&args.settings, &own_paths)?;
    // With one reader, the sides share each object that they have in common.
    let mut reader = Reader::new(Keeps { for_next_reading: true, for_fixes: false });

    let old_inputs = Inputs::read(slice::from_ref(&args.old), &args.settings)?;
    let old = old_inputs.parse(&mut reader, &cluster, &[], old_options);
    let unread_of_old = old_inputs.unread_files_with(&cluster);
    let (new_inputs, running) = match &args.new {
        None => (old_inputs, None),
        Some(path) => {
            let running = old.inventory().has_workload_manifest.then_some(old_inputs);
            (Inputs::read(slice::from_ref(path), &args.settings)?, running)
        }
    };

    let new = new_inputs.parse(&mut reader, &cluster, &[], new_options);
    let applied = running.map(|running| new_inputs.parse(&mut reader, &cluster, &running.files, new_options));
    let counts = &new.inventory().objects_by_source;
    let is_new_empty = counts.iter().skip(cluster.files.len()).all(|count| *count == 0);
    // OLD may be empty, as it is for a new chart.
    let empty_arguments =
        if args.fail_on.is_some() { gate::empty_arguments(&cluster, &new_inputs, counts) } else { Vec::new() };
    let unread_files = [unread_of_old, new_inputs.unread_files_with(&cluster)];
    Ok(Readings { old, new, applied, unread_files, is_new_empty, empty_arguments })
}

pub fn run(args: &DiffArgs) -> Result<ExitStatus, String> {
    let new_options = args.settings.options()?;
    let mut old_options = new_options.clone();
    old_options.kubernetes = args.from.or(new_options.kubernetes);
    let Readings { old, new, applied, unread_files, is_new_empty, empty_arguments } =
        read(args, &old_options, &new_options)?;

    let mut analyzer = Analyzer::default();
    // Freeing these piece by piece would only delay the exit.
    let old = ManuallyDrop::new(old.analyze(&mut analyzer, &old_options));
    let new = ManuallyDrop::new(new.analyze(&mut analyzer, &new_options));
    let applied = ManuallyDrop::new(applied.map(|applied| applied.analyze(&mut analyzer, &new_options)));
    // The comparison can use the room of its caches.
    drop(analyzer);

    let sides = Sides {
        applied: applied.as_ref().unwrap_or(&new),
        unread_files: [&unread_files[0], &unread_files[1]],
        is_after_empty: is_new_empty,
        ..Sides::new(&old, &new)
    };
    let comparison = Comparison::new(&sides);
    let errors = reading_errors(&old, &new);
    print(args, &sides, &comparison, &errors)?;

    // The error already says why an argument gave no object.
    if !errors.is_empty() {
        return Ok(ExitStatus::Unreadable);
    }
    for message in &empty_arguments {
        terminal::print_error(message);
    }
    if !empty_arguments.is_empty() || unread_files.iter().any(|messages| !messages.is_empty()) {
        return Ok(ExitStatus::Unreadable);
    }
    let mut worst = comparison.findings.new.iter().map(|finding| finding.notice.severity).max();
    // Pending pods are only a warning by themselves, but a job must not pass under a red verdict.
    if comparison.verdict.tone == Tone::Bad && worst == Some(Severity::Warning) {
        worst = Some(Severity::Error);
    }
    if args.fail_on.is_some_and(|level| worst >= Some(level.severity())) {
        return Ok(ExitStatus::Failed);
    }
    Ok(ExitStatus::Success)
}

fn print(args: &DiffArgs, sides: &Sides<'_>, comparison: &Comparison, errors: &[Notice]) -> Result<(), String> {
    terminal::print_to_stderr(&text::warnings_and_errors(errors));
    terminal::print(&match args.output {
        DiffOutput::Table => text::comparison(comparison, args.explain),
        DiffOutput::Markdown => export::comparison(sides, comparison),
        DiffOutput::Github => {
            let mut notices = errors.to_vec();
            notices.extend(comparison.findings.new.iter().map(|finding| finding.notice.clone()));
            export::github(&notices)
        }
    })
}

/// An error in a file that both sides read is given once.
fn reading_errors(old: &Analysis, new: &Analysis) -> Vec<Notice> {
    let most_findings = 0;
    let mut errors = Vec::new();
    for analysis in [old, new] {
        for diagnostic in podcalc_view::notices(analysis, most_findings) {
            if diagnostic.severity == Severity::Error && !errors.contains(&diagnostic) {
                errors.push(diagnostic);
            }
        }
    }
    errors
}

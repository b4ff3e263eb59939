//! `podcalc diff`: what changes between two inputs, or for one input between two releases.

use std::slice;

use podcalc_core::Analysis;
use podcalc_core::report::Severity;
use podcalc_view::compare::Comparison;
use podcalc_view::{Notice, export};

use crate::args::{DiffArgs, DiffOutput};
use crate::inputs::Inputs;
use crate::{ExitStatus, terminal, text};

pub fn run(args: &DiffArgs) -> Result<ExitStatus, String> {
    let new_options = args.settings.options()?;
    let mut old_options = new_options.clone();
    old_options.kubernetes = args.from.or(new_options.kubernetes);

    let old_inputs = Inputs::read(slice::from_ref(&args.old))?;
    let new_inputs = match &args.new {
        Some(path) => &Inputs::read(slice::from_ref(path))?,
        None => &old_inputs,
    };
    let old = old_inputs.analyze(&old_options);
    let new = new_inputs.analyze(&new_options);

    let mut errors = reading_errors(&old);
    errors.extend(reading_errors(&new));
    terminal::print_to_stderr(&text::warnings_and_errors(&errors));

    let unread_files = [old_inputs.unread_files.as_slice(), &new_inputs.unread_files];
    let output = match args.output {
        DiffOutput::Table => text::comparison(&Comparison::of(&old, &new)),
        DiffOutput::Markdown => export::comparison([&old, &new], unread_files),
    };
    terminal::print(&output)?;

    let is_complete = errors.is_empty() && unread_files.iter().all(|messages| messages.is_empty());
    Ok(if is_complete { ExitStatus::Success } else { ExitStatus::Unreadable })
}

fn reading_errors(analysis: &Analysis) -> Vec<Notice> {
    let most_findings = 0;
    let mut diagnostics = podcalc_view::notices(analysis, most_findings);
    diagnostics.retain(|diagnostic| diagnostic.severity == Severity::Error);
    diagnostics
}
